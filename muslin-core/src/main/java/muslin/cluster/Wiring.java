package muslin.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import muslin.fabric.Node;
import muslin.fabric.Switch;

/** A generated topology as it grows: all adapters first, then the switches. */
final class Wiring {
    private static final long HOST_GUIDS = (long) Node.VENDOR_ID << 40;
    private static final long SWITCH_GUIDS = HOST_GUIDS | 1L << 32;

    final int portsPerHost;
    private final int adaptersPerHost;
    private final int portsPerAdapter;
    private final int lmc;
    private final List<Topology.NodePlan> nodes = new ArrayList<>();
    private final List<Topology.Cable> cables = new ArrayList<>();
    private int adapters;

    Wiring(int adaptersPerHost, int portsPerAdapter, int lmc) {
        this.adaptersPerHost = adaptersPerHost;
        this.portsPerAdapter = portsPerAdapter;
        this.lmc = lmc;
        portsPerHost = adaptersPerHost * portsPerAdapter;
    }

    /** Makes the nodes, unless they are too many. */
    void populate(double hosts, double switches, int switchPorts) {
        double hostPorts = hosts * portsPerHost;
        // The first block of LIDs is lost, since it would start at 0.
        Topology.checkSize((hostPorts + 1) * (1 << lmc) - 1 + switches, hostPorts + switches * switchPorts);
        if (switchPorts > Switch.MAX_PORTS) {
            throw new IllegalArgumentException(
                    "each switch would need " + switchPorts + " ports, and can have only " + Switch.MAX_PORTS);
        }
        adapters = (int) (hosts * adaptersPerHost);
        for (int i = 0; i < adapters; i++) {
            long guid = HOST_GUIDS + 16L * (i + 1);
            var addresses = new ArrayList<Topology.Address>(portsPerAdapter);
            for (int port = 1; port <= portsPerAdapter; port++) {
                addresses.add(new Topology.Address(guid + port, 0, lmc));
            }
            nodes.add(new Topology.NodePlan(
                    Topology.Kind.ADAPTER,
                    i / adaptersPerHost + 1,
                    null,
                    null,
                    Topology.Identity.of(guid),
                    portsPerAdapter,
                    addresses));
        }
        for (int i = 0; i < switches; i++) {
            long guid = SWITCH_GUIDS + i + 1;
            nodes.add(new Topology.NodePlan(
                    Topology.Kind.SWITCH,
                    0,
                    null,
                    null,
                    Topology.Identity.of(guid),
                    switchPorts,
                    List.of(new Topology.Address(guid, 0, 0))));
        }
    }

    int hostPorts() {
        return adapters * portsPerAdapter;
    }

    /** Fills the first ports of one switch after another. */
    void attachInOrder(int perSwitch) {
        for (int i = 0; i < hostPorts(); i++) {
            attach(i, i / perSwitch, i % perSwitch);
        }
    }

    /** Here and in {@link #join} everything counts from 0, and the hosts' ports count on from host to host. */
    void attach(int hostPort, int relay, int port) {
        cables.add(new Topology.Cable(
                new Topology.End(hostPort / portsPerAdapter, hostPort % portsPerAdapter + 1),
                switchPort(relay, port),
                null));
    }

    void join(int relay, int port, int otherRelay, int otherPort) {
        cables.add(new Topology.Cable(switchPort(relay, port), switchPort(otherRelay, otherPort), null));
    }

    private Topology.End switchPort(int relay, int port) {
        return new Topology.End(adapters + relay, port + 1);
    }

    Topology finish() {
        return new Topology(nodes, cables, Map.of());
    }
}
