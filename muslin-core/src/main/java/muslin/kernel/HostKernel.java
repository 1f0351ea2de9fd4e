package muslin.kernel;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import muslin.abi.Errno;
import muslin.cluster.Host;
import muslin.engine.Engine;
import muslin.transport.KeyTable;
import muslin.transport.Transport;
import muslin.wire.MadPort;

/** One host's device files and sysfs. */
public final class HostKernel {
    static final int MAJOR = 231;
    static final int UVERBS_MINOR = 192;

    final Engine engine;
    final Machine machine;
    final Host host;

    /** Host-wide, so that a handle alone names a doorbell. */
    final KeyTable<VerbsObject> handles = new KeyTable<>("verbs objects", 1 << 23, 0);

    private final String deviceName;
    private final List<UmadPort> umadPorts = new ArrayList<>();
    private final Map<VerbsObject.Kind, Integer> objectCounts = new EnumMap<>(VerbsObject.Kind.class);

    public HostKernel(Engine engine, Machine machine, Host host, String deviceName) {
        this.engine = engine;
        this.machine = machine;
        this.host = host;
        this.deviceName = deviceName;
        for (MadPort mads : host.mads()) {
            umadPorts.add(new UmadPort(engine, mads, umadPorts.size() + 1));
        }
    }

    /** Every file's path from the root, and what gives its content now. */
    public Map<String, Supplier<String>> files(UUID bootId) {
        return new Sysfs(host, deviceName, bootId).files;
    }

    /** The names in {@code /dev/infiniband}. */
    public List<String> devices() {
        var names = new ArrayList<>(List.of("uverbs0"));
        for (int i = 0; i < umadPorts.size(); i++) {
            names.add("umad" + i);
        }
        return names;
    }

    public OpenFile open(String device) throws KernelException {
        int index = devices().indexOf(device);
        KernelException.require(index >= 0, Errno.ENOENT, "no such device");
        return index == 0 ? new UverbsFile(this) : new UmadFile(machine, umadPorts.get(index - 1));
    }

    Transport transport() {
        return host.adapter().transport();
    }

    int count(VerbsObject.Kind kind, int change) {
        return objectCounts.merge(kind, change, Integer::sum);
    }
}
