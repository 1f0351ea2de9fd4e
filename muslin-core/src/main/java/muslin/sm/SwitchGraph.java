package muslin.sm;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import org.jspecify.annotations.Nullable;

/** The switches and the working links between them, by index. A switch's links are in the order of their ports. */
final class SwitchGraph {
    static final int UNREACHED = Integer.MAX_VALUE;

    final List<Switch> switches;

    /** For each switch and link: the own port, and the switch at the far end. */
    final Port[][] ports;

    final int[][] neighbours;

    /** For each switch, its ports that have an end node on them, whether the link is up or not. */
    final List<List<Port>> edges = new ArrayList<>();

    /** For each switch, how many of those ports {@linkplain #facesHost face a host}. */
    final int[] hosts;

    SwitchGraph(List<Switch> switches) {
        this.switches = switches;
        hosts = new int[size()];
        ports = new Port[size()][];
        neighbours = new int[size()][];
        var indexes = new HashMap<Node, Integer>();
        for (int i = 0; i < size(); i++) {
            indexes.put(switches.get(i), i);
        }
        for (int i = 0; i < size(); i++) {
            var links = new ArrayList<Port>();
            var edge = new ArrayList<Port>();
            int[] far = new int[switches.get(i).ports().size()];
            for (Port port : switches.get(i).ports()) {
                Port peer = routedPeer(port);
                Integer index = peer == null ? null : indexes.get(peer.node());
                if (index != null && index != i) {
                    far[links.size()] = index;
                    links.add(port);
                } else if (index == null && peer != null) {
                    edge.add(port);
                    hosts[i] += facesHost(port) ? 1 : 0;
                }
            }
            ports[i] = links.toArray(new Port[0]);
            neighbours[i] = Arrays.copyOf(far, links.size());
            edges.add(edge);
        }
    }

    /** Where routes may lead from a switch's port. Those to an end node stay while its link is down: it has no other. */
    static @Nullable Port routedPeer(Port port) {
        Port peer = port.peer();
        return peer != null && peer.node() instanceof Switch && port.state() == PortState.DOWN ? null : peer;
    }

    /** An aggregation node is part of its switch, though it passes for an adapter. Routes are not balanced for it. */
    static boolean facesHost(Port edge) {
        return !requireNonNull(edge.peer()).node().description().endsWith("Aggregation Node");
    }

    int size() {
        return switches.size();
    }
}
