package muslin.cluster;

import java.util.List;
import muslin.engine.Engine;
import muslin.fabric.EndPort;
import muslin.fabric.LinkLayer;
import muslin.fabric.LinkRate;
import muslin.fabric.Node;
import muslin.mgmt.ib.Agents;
import muslin.mgmt.ib.AttributeReader;
import muslin.sm.SubnetManager;
import muslin.wire.MadPort;
import org.jspecify.annotations.Nullable;

/** What a kind of fabric hands down when a cluster is assembled. The defaults are InfiniBand's. */
public interface Dialect {
    Dialect INFINIBAND = new Dialect() {};

    /** The plan as this kind of fabric can build it. It may refuse with an {@link IllegalArgumentException}. */
    default Topology adapt(Topology planned) {
        return planned;
    }

    /** Gives a new node its limits and its agents, before it is cabled. Returns the MAD layer of each end port. */
    default List<MadPort> equip(Engine engine, Node node) {
        return Agents.attach(engine, node);
    }

    /** What a cable runs at if the options or the topology ask for this rate, or with null for none. */
    default LinkRate linkRate(@Nullable LinkRate asked) {
        if (asked != null && !LinkLayer.INFINIBAND.hasWidth(asked.width())) {
            throw new IllegalArgumentException(
                    "only Omni-Path has links of width " + asked.width() + "x: give --kind omni-path");
        }
        return asked != null ? asked : LinkRate.DEFAULT;
    }

    /** The built-in manager, not yet started. */
    default SubnetManager newManager(Engine engine, List<Node> nodes, EndPort home, MadPort mads) {
        return new SubnetManager(engine, nodes, home, mads, AttributeReader::get);
    }

    /** The last step: everything is cabled, and the built-in manager, if there is one, has started. */
    default void finish(Cluster cluster) {}

    /** Host N gets the IPv4 address {@code network + N}. Returns the interfaces that have the addresses. */
    default List<NetworkPort> giveAddresses(Cluster cluster, int network) {
        return cluster.hosts().stream()
                .map(host -> new NetworkPort(host, "ib0", network + host.number()))
                .toList();
    }
}
