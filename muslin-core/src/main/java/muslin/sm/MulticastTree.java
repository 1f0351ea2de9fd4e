package muslin.sm;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;

/** The entries of one multicast LID in the switches: shortest paths from one member's switch to the others. */
final class MulticastTree {
    /** A member's own port, and whether the group's packets go to it or only come from it. */
    record Leaf(Port port, boolean receives) {}

    final int mlid;
    private final Map<Switch, BitSet> entries = new LinkedHashMap<>();

    MulticastTree(int mlid) {
        this.mlid = mlid;
    }

    /** Replaces the tree. With no leaves, nothing is left of it. */
    void span(List<Leaf> leaves) {
        entries.keySet().forEach(relay -> relay.setMulticastPorts(mlid, new BitSet()));
        entries.clear();
        Map<Switch, Port> rootward = null;
        for (Leaf leaf : leaves) {
            Port edge = leaf.port.peer();
            if (edge != null && edge.node() instanceof Switch relay) {
                rootward = rootward == null ? search(relay) : rootward;
                if (leaf.receives) {
                    add(edge);
                }
                graft(relay, rootward);
            }
        }
        entries.forEach((relay, ports) -> relay.setMulticastPorts(mlid, ports));
    }

    /** For each other switch, the port that leads to it from a switch nearer the root. */
    private Map<Switch, Port> search(Switch root) {
        var leadsTo = new HashMap<Switch, Port>();
        var frontier = new ArrayDeque<>(List.of(root));
        while (!frontier.isEmpty()) {
            List<Port> ports = frontier.remove().ports();
            for (int i = 0; i < ports.size(); i++) {
                // Each group starts at another port, so that groups do not all share one spine.
                Port port = ports.get((mlid + i) % ports.size());
                Port far = port.peer();
                if (far != null
                        && port.state() == PortState.ACTIVE
                        && far.node() instanceof Switch next
                        && !next.equals(root)
                        && leadsTo.putIfAbsent(next, port) == null) {
                    frontier.add(next);
                }
            }
        }
        return leadsTo;
    }

    private void graft(Switch relay, Map<Switch, Port> rootward) {
        for (Port link = rootward.get(relay); link != null; link = rootward.get((Switch) link.node())) {
            add(link);
            add(requireNonNull(link.peer()));
        }
    }

    private void add(Port port) {
        entries.computeIfAbsent((Switch) port.node(), _ -> new BitSet()).set(port.number());
    }
}
