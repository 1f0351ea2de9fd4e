package muslin.cluster;

import java.util.ArrayList;
import java.util.List;
import muslin.engine.Engine;
import muslin.fabric.EndPort;
import muslin.fabric.LinkLayer;
import muslin.fabric.LinkRate;
import muslin.fabric.LinkSpeed;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.mgmt.opa.OpaAgents;
import muslin.sm.SubnetManager;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Pkey;
import org.jspecify.annotations.Nullable;

/** Omni-Path, as its first generation was: links of 100 Gb/s, and packets with InfiniBand's headers. */
final class OmniPathDialect implements Dialect {
    /** The applications' partition, and a limited and a full member's key of the managers'. */
    private static final int[] PKEYS = {0x8001, Pkey.PARTITION, Pkey.DEFAULT};

    /** A port's GUID is its node's, with the port's index in the two bits from here. */
    private static final int PORT_INDEX_AT = 30;

    private static final int MAX_PORTS = 4;

    @Override
    public Topology adapt(Topology planned) {
        return new Topology(
                planned.nodes().stream().map(OmniPathDialect::adapt).toList(), planned.cables(), planned.portAliases());
    }

    private static Topology.NodePlan adapt(Topology.NodePlan node) {
        if (node.kind() == Topology.Kind.ROUTER || node.addresses().size() > MAX_PORTS) {
            throw new IllegalArgumentException(
                    "Omni-Path has no routers, and no adapters with more than %d ports, as node %#018x is"
                            .formatted(MAX_PORTS, node.identity().guid()));
        }
        long guid = node.identity().guid();
        var addresses = new ArrayList<Topology.Address>(1);
        for (Topology.Address address : node.addresses()) {
            long own =
                    node.isSwitch() ? guid : (guid & ~(3L << PORT_INDEX_AT)) | (long) addresses.size() << PORT_INDEX_AT;
            addresses.add(new Topology.Address(own, address.lid(), address.lmc()));
        }
        return new Topology.NodePlan(
                node.kind(), node.host(), node.id(), node.description(), node.identity(), node.ports(), addresses);
    }

    @Override
    public List<MadPort> equip(Engine engine, Node node) {
        node.ports().forEach(Port::speakOmniPath);
        if (node instanceof Switch relay) {
            relay.ownPort().speakOmniPath();
        }
        for (EndPort port : node.endPorts()) {
            port.address().setLimits(LinkLayer.OMNI_PATH.mtuCap(), Mad.LONGEST_BYTES);
            port.address().setPkeys(PKEYS);
        }
        return OpaAgents.attach(engine, node);
    }

    /** The link takes the time that was asked for, and reports the nearest that Omni-Path has. */
    @Override
    public LinkRate linkRate(@Nullable LinkRate asked) {
        if (asked == null) {
            return LinkRate.OMNI_PATH;
        }
        LinkSpeed speed = asked.speed().compareTo(LinkSpeed.EDR) < 0 ? LinkSpeed.FDR : LinkSpeed.EDR;
        return new LinkRate(Math.min(asked.width(), LinkRate.OMNI_PATH.width()), speed, asked.femtosecondsPerByte());
    }

    @Override
    public SubnetManager newManager(Engine engine, List<Node> nodes, EndPort home, MadPort mads) {
        SubnetManager manager = Dialect.super.newManager(engine, nodes, home, mads);
        Node node = nodes.stream()
                .filter(each -> each.endPorts().contains(home))
                .findFirst()
                .orElseThrow();
        OpaAgents.speakFor(node, home, mads, manager::isInCharge, manager::countActivity);
        return manager;
    }
}
