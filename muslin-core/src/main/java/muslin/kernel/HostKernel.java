package muslin.kernel;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import muslin.abi.Errno;
import muslin.adapter.Adapter;
import muslin.adapter.AdapterPort;
import muslin.cluster.Host;
import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.transport.KeyTable;

/** One host's device files and sysfs. */
public final class HostKernel {
    static final int MAJOR = 231;
    static final int ISSM_MINOR = 64;
    static final int UVERBS_MINOR = 192;

    final Engine engine;
    final Machine machine;
    final Host host;
    final Driver driver;
    final RdmaCm cm;
    final Refusals refusals;

    /** Host-wide, so that a handle alone names a doorbell. */
    final KeyTable<VerbsObject> handles = new KeyTable<>("verbs objects", (1 << 24) - 1, 0);

    final Set<VerbsContext> contexts = new LinkedHashSet<>();

    private final List<UmadPort> umadPorts = new ArrayList<>();
    private final Map<Adapter, Map<VerbsObject.Kind, Quota>> quotas = new HashMap<>();

    public HostKernel(Engine engine, Machine machine, Host host) {
        this.engine = engine;
        this.machine = machine;
        this.host = host;
        driver = Driver.of(host.kind());
        refusals = new Refusals(engine.journal(), host.name());
        for (AdapterPort port : host.ports()) {
            int index = umadPorts.size();
            umadPorts.add(new UmadPort(engine, host.mads().get(index), port.address(), index));
        }
        cm = new RdmaCm(this);
        host.adapters().forEach(adapter -> PortEvents.watch(adapter, contexts));
    }

    public Sysfs sysfs(UUID bootId) {
        return new Sysfs(host, driver, bootId);
    }

    /** The program that asked finds only that a file is missing. */
    public void noteSysfsFailure(String cause) {
        engine.journal().add(Journal.Kind.ERROR, host.name(), 0, Cause.of("its sysfs cannot be written: %s", cause));
    }

    /** The names in {@code /dev/infiniband}. */
    public List<String> devices() {
        var names = new ArrayList<String>();
        for (int i = 0; i < host.adapters().size(); i++) {
            names.add("uverbs" + i);
        }
        for (int i = 0; i < umadPorts.size(); i++) {
            names.add("umad" + i);
        }
        for (int i = 0; i < umadPorts.size(); i++) {
            names.add("issm" + i);
        }
        names.add(CmFile.NAME);
        return names;
    }

    public OpenFile open(String device) throws KernelException {
        if (device.equals(CmFile.NAME)) {
            return new CmFile(machine, cm);
        }
        int index = devices().indexOf(device);
        KernelException.require(index >= 0, Errno.ENOENT, "no such device");
        int adapters = host.adapters().size();
        int issm = index - adapters - umadPorts.size();
        if (issm >= 0) {
            return new IssmFile(machine, host.ports().get(issm), ISSM_MINOR + issm);
        }
        return index < adapters ? new UverbsFile(this, index) : new UmadFile(machine, umadPorts.get(index - adapters));
    }

    Quota quota(Adapter adapter, VerbsObject.Kind kind) {
        return quotas.computeIfAbsent(adapter, _ -> new EnumMap<>(VerbsObject.Kind.class))
                .computeIfAbsent(kind, VerbsObject.Kind::newQuota);
    }
}
