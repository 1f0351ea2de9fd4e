package muslin.sm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;

/**
 * Shortest paths. Among equal ones a switch chooses by one digit of the destination's LID, and each tier takes the
 * next digit, so that a fat tree spreads its destinations evenly over every link.
 */
final class Routing {
    private static final int UNREACHED = Integer.MAX_VALUE;

    private final List<Switch> switches;

    /** For each switch, its links to other switches: the own port, and the index of the switch at the far end. */
    private final int[][] linkPorts;

    private final int[][] neighbours;
    private final int[] distance;
    private final int[] byDistance;

    private final int lmc;

    Routing(List<Switch> switches, int lmc) {
        this.lmc = lmc;
        this.switches = switches;
        int count = switches.size();
        linkPorts = new int[count][];
        neighbours = new int[count][];
        distance = new int[count];
        byDistance = new int[count];
        var indexes = new HashMap<Node, Integer>();
        for (int i = 0; i < count; i++) {
            indexes.put(switches.get(i), i);
        }
        for (int i = 0; i < count; i++) {
            int[] ports = new int[switches.get(i).ports().size()];
            int[] far = new int[ports.length];
            int links = 0;
            for (Port port : switches.get(i).ports()) {
                Port peer = port.peer();
                Integer index = peer == null || port.state() == PortState.DOWN ? null : indexes.get(peer.node());
                if (index != null) {
                    ports[links] = port.number();
                    far[links++] = index;
                }
            }
            linkPorts[i] = Arrays.copyOf(ports, links);
            neighbours[i] = Arrays.copyOf(far, links);
        }
    }

    void route(int topLid) {
        var lids = new ArrayList<List<Integer>>();
        var leaves = new ArrayList<Integer>();
        for (int i = 0; i < switches.size(); i++) {
            switches.get(i).setTopLid(0);
            switches.get(i).setTopLid(topLid);
            lids.add(routeAttached(switches.get(i)));
            if (lids.get(i).size() > 1) {
                leaves.add(i);
            }
        }
        int[] divisors = divisors(leaves);
        int[] choices = new int[Switch.MAX_PORTS];
        for (int target = 0; target < switches.size(); target++) {
            int reached = measureFrom(List.of(target));
            for (int rank = 1; rank < reached; rank++) {
                int at = byDistance[rank];
                int count = 0;
                for (int link = 0; link < neighbours[at].length; link++) {
                    if (distance[neighbours[at][link]] < distance[at]) {
                        choices[count++] = linkPorts[at][link];
                    }
                }
                for (int lid : lids.get(target)) {
                    switches.get(at).setRoute(lid, choices[spread(lid) / divisors[at] % count]);
                }
            }
        }
    }

    /** Counts up from port to port, and also along one port's LIDs, so that those take different paths. */
    private int spread(int lid) {
        return (lid >> lmc) - 1 + lid % (1 << lmc);
    }

    /** Routes the switch's own LID and those of its adapters, and returns them. */
    private List<Integer> routeAttached(Switch relay) {
        var lids = new ArrayList<Integer>();
        lids.add(relay.endPorts().getFirst().address().lid());
        relay.setRoute(lids.getLast(), 0);
        for (Port port : relay.ports()) {
            Port peer = port.peer();
            if (peer != null && !(peer.node() instanceof Switch)) {
                int base =
                        peer.node().endPorts().get(peer.number() - 1).address().lid();
                for (int lid = base; lid < base + (1 << lmc); lid++) {
                    lids.add(lid);
                    relay.setRoute(lid, port.number());
                }
            }
        }
        return lids;
    }

    /** For each switch, the product of the numbers of upward links on the way up to it. */
    private int[] divisors(List<Integer> leaves) {
        int[] divisors = new int[switches.size()];
        Arrays.fill(divisors, 1);
        int reached = measureFrom(leaves);
        for (int rank = 0; rank < reached; rank++) {
            int at = byDistance[rank];
            int upward = 0;
            for (int far : neighbours[at]) {
                upward += distance[far] > distance[at] ? 1 : 0;
            }
            for (int far : neighbours[at]) {
                if (distance[far] > distance[at]) {
                    divisors[far] = Math.clamp((long) divisors[at] * upward, divisors[far], Switch.TABLE_CAPACITY);
                }
            }
        }
        return divisors;
    }

    /** A breadth-first search. Returns how many switches it reached. */
    private int measureFrom(List<Integer> roots) {
        Arrays.fill(distance, UNREACHED);
        int reached = 0;
        for (int root : roots) {
            distance[root] = 0;
            byDistance[reached++] = root;
        }
        for (int rank = 0; rank < reached; rank++) {
            int at = byDistance[rank];
            for (int far : neighbours[at]) {
                if (distance[far] == UNREACHED) {
                    distance[far] = distance[at] + 1;
                    byDistance[reached++] = far;
                }
            }
        }
        return reached;
    }
}
