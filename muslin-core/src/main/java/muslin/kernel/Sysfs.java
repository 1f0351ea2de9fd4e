package muslin.kernel;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import muslin.abi.Rxe;
import muslin.abi.Ucma;
import muslin.abi.Umad;
import muslin.abi.Uverbs;
import muslin.adapter.Adapter;
import muslin.adapter.AdapterPort;
import muslin.cluster.Host;
import muslin.cluster.Places;
import muslin.fabric.LinkRate;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.mgmt.ib.PortView;
import muslin.transport.TransportCounter;
import muslin.wire.PortAddress;

/** The files through which programs find a host's adapter and read its state. */
public final class Sysfs {
    static final String FIRMWARE = "1.0.0";

    /** Every file's path from the root, and what gives its content now. */
    public final Map<String, Supplier<String>> files = new LinkedHashMap<>();

    /** The files that may be written, and what takes their text. */
    public final Map<String, Consumer<String>> settings = new HashMap<>();

    private final Driver driver;
    private int umadFiles;

    Sysfs(Host host, Driver driver, UUID bootId) {
        this.driver = driver;
        fixed("/proc/sys/kernel/hostname", host.name());
        // UCX tells machines apart by this, and would use shared memory between hosts that had the same.
        fixed("/proc/sys/kernel/random/boot_id", bootId);

        fixed("/sys/class/infiniband_verbs/abi_version", Uverbs.ABI_VERSION);
        fixed("/sys/class/infiniband_mad/abi_version", Umad.ABI_VERSION);
        fixed("/sys/class/misc/rdma_cm/abi_version", Ucma.ABI_VERSION);
        fixed("/sys/class/misc/rdma_cm/dev", CmFile.MAJOR + ":" + CmFile.MINOR);
        // The interface that the shim makes up for the host's address.
        fixed("/sys/class/infiniband/" + host.deviceNames().getFirst() + "/device/net/ib0/dev_port", 0);
        for (int index = 0; index < host.adapters().size(); index++) {
            addAdapter(index, host.deviceNames().get(index), host.adapters().get(index));
        }
    }

    private void addAdapter(int index, String deviceName, Adapter adapter) {
        String verbs = "/sys/class/infiniband_verbs/uverbs" + index + "/";
        fixed(verbs + "ibdev", deviceName);
        fixed(verbs + "dev", HostKernel.MAJOR + ":" + (HostKernel.UVERBS_MINOR + index));
        fixed(verbs + "abi_version", Rxe.ABI_VERSION);

        String device = "/sys/class/infiniband/" + deviceName + "/";
        fixed(device + "node_type", "1: CA");
        live(device + "node_guid", () -> Places.grouped(adapter.guid()));
        fixed(device + "sys_image_guid", Places.grouped(adapter.systemGuid()));
        live(device + "node_desc", adapter::description);
        fixed(device + "fw_ver", FIRMWARE);
        fixed(device + "hw_rev", 0);
        fixed(device + "hca_type", "Muslin");
        fixed(device + "board_id", "Muslin virtual adapter");
        // Selects the stock rxe provider, whatever the device is called.
        fixed(device + "device/modalias", "rdma_device:Nrxe");
        fixed(device + "device/numa_node", -1);
        for (AdapterPort port : adapter.endPorts()) {
            int number = port.address().port();
            addMadDevice("umad", 0, deviceName, number);
            addMadDevice("issm", HostKernel.ISSM_MINOR, deviceName, number);
            umadFiles++;
            String directory = device + "ports/" + number + "/";
            addPort(directory, adapter, port);
            driver.amendPort(this, directory, port);
        }
        driver.amendDevice(this, device, adapter);
    }

    private void addMadDevice(String kind, int firstMinor, String deviceName, int port) {
        String directory = "/sys/class/infiniband_mad/" + kind + umadFiles + "/";
        fixed(directory + "ibdev", deviceName);
        fixed(directory + "port", port);
        fixed(directory + "dev", HostKernel.MAJOR + ":" + (firstMinor + umadFiles));
    }

    private void addPort(String directory, Adapter adapter, AdapterPort port) {
        PortAddress address = port.address();
        Port link = port.link();
        live(directory + "lid", () -> "0x" + Integer.toHexString(address.lid()));
        live(directory + "sm_lid", () -> "0x" + Integer.toHexString(address.smLid()));
        live(directory + "lid_mask_count", address::lmc);
        live(directory + "sm_sl", address::smSl);
        live(directory + "cap_mask", () -> "0x" + HexFormat.of().toHexDigits(PortView.capabilities(adapter, port)));
        live(directory + "state", () -> link.state().code() + ": " + link.state());
        live(directory + "phys_state", () -> physicalState(link));
        live(directory + "rate", () -> rate(link.rate()));
        fixed(directory + "link_layer", "InfiniBand");
        for (int i = 0; i < PortAddress.GIDS; i++) {
            int index = i;
            live(
                    directory + "gids/" + i,
                    () -> Places.grouped(address.hasGid(index) ? address.prefix() : 0) + ":"
                            + Places.grouped(address.guid(index)));
        }
        for (int i = 0; i < PortAddress.PKEYS; i++) {
            int index = i;
            live(directory + "pkeys/" + i, () -> "0x" + HexFormat.of().toHexDigits((short) address.pkey(index)));
        }
        for (int i = 0; i < Port.LANES; i++) {
            int sl = i;
            live(directory + "sl2vl/" + sl, () -> link.laneMap().entry(0, sl));
        }
        live(directory + "CCMgtA/cc_prescan", () -> port.receivePath().prescans() ? "on" : "off");
        settings.put(directory + "CCMgtA/cc_prescan", text -> {
            if (text.startsWith("on") || text.startsWith("off")) {
                port.receivePath().setPrescan(text.startsWith("on"));
            }
        });
        for (PortCounter counter : PortCounter.values()) {
            live(
                    directory + "counters/" + counter.label(),
                    () -> link.counters().get(counter));
        }
        for (TransportCounter counter : TransportCounter.values()) {
            live(
                    directory + "hw_counters/" + counter.label(),
                    () -> port.counters().get(counter));
        }
    }

    private static String physicalState(Port link) {
        return link.physicalState()
                + switch (link.physicalState()) {
                    case Port.PHYSICALLY_UP -> ": LinkUp";
                    case Port.PHYSICALLY_DISABLED -> ": Disabled";
                    default -> ": Polling";
                };
    }

    private static String rate(LinkRate rate) {
        String gbps = String.valueOf(rate.nominalGbps());
        return (gbps.endsWith(".0") ? gbps.substring(0, gbps.length() - 2) : gbps) + " Gb/sec (" + rate.width() + "X "
                + rate.speed() + ")";
    }

    /** Removes the files whose paths start so. */
    void remove(String prefix) {
        files.keySet().removeIf(path -> path.startsWith(prefix));
        settings.keySet().removeIf(path -> path.startsWith(prefix));
    }

    void fixed(String path, Object content) {
        live(path, () -> content);
    }

    void live(String path, Supplier<Object> content) {
        files.put(path, () -> content.get() + "\n");
    }
}
