package muslin.kernel;

import static java.util.Objects.requireNonNull;

import java.util.HexFormat;
import muslin.abi.StructValue;
import muslin.adapter.Adapter;
import muslin.adapter.AdapterPort;
import muslin.cluster.Places;
import muslin.cluster.roce.Ethernet;
import muslin.wire.MadPort;
import muslin.wire.PortAddress;

/** A RoCE adapter: Ethernet ports with IP addresses for GIDs, and nothing that a subnet manager would set. */
final class RoceDriver implements Driver {
    private static final int LINK_LAYER_ETHERNET = 2;
    private static final int GRH_REQUIRED = 1;
    private static final int HAS_CM = 1 << 16;
    private static final int HAS_IP_GIDS = 1 << 26;
    private static final int CAPABILITIES = HAS_CM | HAS_IP_GIDS;

    @Override
    public void amendDevice(Sysfs sysfs, String directory, Adapter adapter) {
        sysfs.remove(directory + "device/net/");
        for (AdapterPort port : adapter.endPorts()) {
            sysfs.fixed(
                    directory + "device/net/" + interfaceOf(port) + "/dev_port",
                    port.address().port() - 1);
        }
    }

    @Override
    public void amendPort(Sysfs sysfs, String directory, AdapterPort port) {
        PortAddress address = port.address();
        sysfs.fixed(directory + "link_layer", "Ethernet");
        sysfs.fixed(directory + "lid", "0x0");
        sysfs.fixed(directory + "sm_lid", "0x0");
        sysfs.fixed(directory + "lid_mask_count", 0);
        sysfs.fixed(directory + "cap_mask", "0x" + HexFormat.of().toHexDigits(CAPABILITIES));
        sysfs.fixed(
                directory + "gids/" + Ethernet.IPV4_GID,
                Places.grouped(0) + ":" + Places.grouped(address.guid(Ethernet.IPV4_GID)));
        for (int index = 0; index < PortAddress.GIDS; index++) {
            // Linux refuses to read an empty entry's type, which a file cannot do. libibverbs then assumes this one.
            sysfs.fixed(directory + "gid_attrs/types/" + index, address.hasGid(index) ? "RoCE v2" : "IB/RoCE v1");
            if (address.hasGid(index)) {
                sysfs.fixed(directory + "gid_attrs/ndevs/" + index, interfaceOf(port));
            }
        }
        for (String counter : address.addressing().counters(address).keySet()) {
            sysfs.live(
                    directory + "hw_counters/" + counter,
                    () -> requireNonNull(address.addressing().counters(address).get(counter)));
        }
    }

    private static String interfaceOf(AdapterPort port) {
        return Ethernet.of(port.address()).stationOf(port.address()).interfaceName();
    }

    @Override
    public void amendPort(StructValue answer, AdapterPort port) {
        answer.set("link_layer", LINK_LAYER_ETHERNET)
                .set("flags", GRH_REQUIRED)
                .set("port_cap_flags", CAPABILITIES)
                .set("lid", 0)
                .set("sm_lid", 0)
                .set("lmc", 0)
                .set("subnet_timeout", 0);
    }

    @Override
    public CmPort newCmPort(HostKernel kernel, RdmaCm host, AdapterPort port, MadPort mads) {
        return new EthernetCmPort(kernel, host, port, mads);
    }
}
