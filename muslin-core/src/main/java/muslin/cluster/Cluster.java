package muslin.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muslin.adapter.Adapter;
import muslin.adapter.AdapterPort;
import muslin.engine.Engine;
import muslin.fabric.EndPort;
import muslin.fabric.Link;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.sm.SubnetManager;
import muslin.transport.Dma;
import muslin.wire.MadPort;
import muslin.wire.PacketPool;
import org.jspecify.annotations.Nullable;

/** The assembled model: nodes, cables, agents and the built-in manager, on one engine. */
public final class Cluster {
    private final Engine engine;
    private final ClusterOptions options;
    private final Dialect dialect;
    private final PacketPool packets = new PacketPool();
    private final Dma dma;
    private final List<Node> nodes = new ArrayList<>();
    private final List<Host> hosts = new ArrayList<>();
    private final List<Switch> switches = new ArrayList<>();
    private final @Nullable SubnetManager manager;
    private @Nullable Names names;

    /** Copies into host memory wait at most {@code copyHoldPs} for others to join them. */
    public Cluster(Engine engine, ClusterOptions options, long copyHoldPs) {
        this.engine = engine;
        this.options = options;
        dialect = options.kind().dialect();
        Topology topology = dialect.adapt(options.topology());
        dma = new Dma(engine, copyHoldPs);
        List<Topology.Label> labels = topology.labels(options.deviceName());
        var mads = new ArrayList<List<MadPort>>();
        for (int i = 0; i < labels.size(); i++) {
            mads.add(add(topology.nodes().get(i), labels.get(i)));
        }
        for (Topology.Cable cable : topology.cables()) {
            Link.connect(
                    port(cable.one()),
                    port(cable.other()),
                    dialect.linkRate(options.linkRate() != null ? options.linkRate() : cable.rate()));
        }
        Map<EndPort, Integer> lmcs = presetLids(topology);
        manager = options.managed() ? newManager(topology, mads) : null;
        if (manager != null) {
            manager.start(lmcs);
        }
        dialect.finish(this);
    }

    /** Returns the MAD layer of each end port. */
    private List<MadPort> add(Topology.NodePlan plan, Topology.Label label) {
        Topology.Identity identity = plan.identity();
        Node node = plan.isSwitch()
                ? new Switch(engine, packets, label.name(), label.description(), identity.guid(), plan.ports())
                : new Adapter(
                        engine,
                        packets,
                        dma,
                        label.name(),
                        label.description(),
                        identity.guid(),
                        plan.addresses().stream()
                                .mapToLong(Topology.Address::guid)
                                .toArray(),
                        plan.kind() == Topology.Kind.ROUTER);
        node.identify(identity.systemGuid(), identity.vendorId(), identity.deviceId());
        nodes.add(node);
        List<MadPort> mads = dialect.equip(engine, node);
        if (node instanceof Switch relay) {
            switches.add(relay);
        } else if (node instanceof Adapter adapter && plan.host() > 0) {
            if (plan.host() > hosts.size()) {
                hosts.add(new Host(plan.host(), options.kind()));
            }
            Host host = hosts.get(plan.host() - 1);
            host.adapters().add(adapter);
            host.deviceNames().add(label.device());
            host.mads().addAll(mads);
        }
        return mads;
    }

    /** Puts the topology's LIDs on the ports, where any manager finds them. Returns the LMCs that are not 0. */
    private Map<EndPort, Integer> presetLids(Topology topology) {
        var lmcs = new HashMap<EndPort, Integer>();
        for (int node = 0; node < nodes.size(); node++) {
            List<Topology.Address> addresses = topology.nodes().get(node).addresses();
            for (int i = 0; i < addresses.size(); i++) {
                Topology.Address planned = addresses.get(i);
                EndPort port = nodes.get(node).endPorts().get(i);
                if (planned.lid() != 0) {
                    port.address().setLids(planned.lid(), planned.lmc());
                }
                if (planned.lmc() != 0) {
                    lmcs.put(port, planned.lmc());
                }
            }
        }
        return lmcs;
    }

    /** It lives at the first switch. Without switches, it lives at one end of the first cable. */
    private SubnetManager newManager(Topology topology, List<List<MadPort>> mads) {
        Topology.End home = !switches.isEmpty()
                ? new Topology.End(nodes.indexOf(switches.getFirst()), 1)
                : topology.cables().isEmpty()
                        ? new Topology.End(0, 1)
                        : topology.cables().getFirst().one();
        return dialect.newManager(
                engine,
                nodes,
                nodes.get(home.node()).endPorts().get(home.port() - 1),
                mads.get(home.node()).get(home.port() - 1));
    }

    Port port(Topology.End end) {
        return nodes.get(end.node()).port(end.port());
    }

    /** Made on first use. A renewed one knows of the descriptions and GUIDs that have changed since. */
    Names names(boolean renewed) {
        if (names == null || renewed) {
            names = new Names(nodes, options.topology().nodes());
        }
        return names;
    }

    /** Null unless the built-in manager runs. */
    public @Nullable SubnetManager manager() {
        return manager != null && manager.isInCharge() ? manager : null;
    }

    /** As {@link Dialect#giveAddresses}. */
    public List<NetworkPort> giveAddresses(int network) {
        return dialect.giveAddresses(this, network);
    }

    public ClusterOptions options() {
        return options;
    }

    public Engine engine() {
        return engine;
    }

    public PacketPool packets() {
        return packets;
    }

    public Dma dma() {
        return dma;
    }

    public List<Node> nodes() {
        return nodes;
    }

    public List<Host> hosts() {
        return hosts;
    }

    /** The ports of all hosts. */
    public List<Port> hostLinks() {
        return hosts.stream()
                .flatMap(host -> host.ports().stream())
                .map(AdapterPort::link)
                .toList();
    }

    public List<Switch> switches() {
        return switches;
    }
}
