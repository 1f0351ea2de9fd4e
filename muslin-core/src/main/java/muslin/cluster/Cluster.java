package muslin.cluster;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import muslin.adapter.Adapter;
import muslin.engine.Engine;
import muslin.fabric.Link;
import muslin.fabric.LinkRate;
import muslin.fabric.Node;
import muslin.fabric.Switch;
import muslin.mgmt.ib.Agents;
import muslin.mgmt.ib.AttributeReader;
import muslin.sm.SubnetManager;
import muslin.transport.Dma;
import muslin.wire.MadPort;
import muslin.wire.PacketPool;

/** The assembled model: nodes, cables, agents and the built-in manager, on one engine. */
public final class Cluster {
    private final Engine engine;
    private final ClusterOptions options;
    private final PacketPool packets = new PacketPool();
    private final Dma dma;
    private final List<Node> nodes = new ArrayList<>();
    private final List<Host> hosts = new ArrayList<>();
    private final List<Switch> switches = new ArrayList<>();

    /** Copies into host memory wait at most {@code copyHoldPs} for others to join them. */
    public Cluster(Engine engine, ClusterOptions options, long copyHoldPs) {
        this.engine = engine;
        this.options = options;
        Topology topology = options.topology();
        LinkRate rate = Objects.requireNonNullElse(options.linkRate(), LinkRate.DEFAULT);
        dma = new Dma(engine, copyHoldPs);
        SubnetManager manager = null;
        for (Topology.NodePlan plan : topology.nodes()) {
            if (plan.isSwitch()) {
                String name = "switch" + (switches.size() + 1);
                var relay = new Switch(engine, packets, name, name, plan.guid(), plan.ports());
                switches.add(relay);
                MadPort mads = add(relay).getFirst();
                manager = manager == null
                        ? new SubnetManager(engine, nodes, relay.endPorts().getFirst(), mads, AttributeReader::get)
                        : manager;
            } else {
                addAdapter(plan, options.deviceName());
            }
        }
        for (Topology.Cable cable : topology.cables()) {
            Link.connect(
                    nodes.get(cable.node()).port(cable.port()),
                    nodes.get(cable.otherNode()).port(cable.otherPort()),
                    rate);
        }
        if (options.managed()) {
            requireNonNull(manager, "a fabric needs a switch").start(topology.lmc());
        }
    }

    /** A host's further adapters count on from the number that the first one's name ends in. */
    private void addAdapter(Topology.NodePlan plan, String firstDevice) {
        if (plan.host() > hosts.size()) {
            hosts.add(new Host(plan.host()));
        }
        Host host = hosts.get(plan.host() - 1);
        int index = host.adapters().size();
        String device = firstDevice;
        if (index > 0) {
            String stem = firstDevice.replaceFirst("[0-9]{1,3}$", "");
            device = stem + (Integer.parseInt("0" + firstDevice.substring(stem.length())) + index);
        }
        String name = index == 0 ? host.name() : host.name() + "/" + device;
        var adapter = new Adapter(engine, packets, dma, name, host.name() + " " + device, plan.guid(), plan.ports());
        host.adapters().add(adapter);
        host.deviceNames().add(device);
        host.mads().addAll(add(adapter));
    }

    private List<MadPort> add(Node node) {
        nodes.add(node);
        return Agents.attach(engine, node);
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

    public List<Switch> switches() {
        return switches;
    }
}
