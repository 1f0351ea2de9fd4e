package muslin.sm;

import java.util.Arrays;

/** The shortest ways to one switch that never go up after going down. See {@link SwitchOrder}. */
final class Ways {
    private final SwitchGraph graph;
    private final int[] ranks;
    private final int[] distance;
    private final int[] byDistance;

    /** Whether one of a switch's shortest ways only goes down. */
    private final boolean[] canDescend;

    /** Whether one of them starts upwards. */
    private final boolean[] canAscend;

    /** Whether packets may come down to a switch, which must then keep them going down. */
    private final boolean[] mustDescend;

    Ways(SwitchGraph graph, int[] ranks) {
        this.graph = graph;
        this.ranks = ranks;
        distance = new int[graph.size()];
        byDistance = new int[graph.size()];
        canDescend = new boolean[graph.size()];
        canAscend = new boolean[graph.size()];
        mustDescend = new boolean[graph.size()];
    }

    /** Searches outwards from the target. Returns how many switches its island has. */
    int leadTo(int target) {
        Arrays.fill(distance, SwitchGraph.UNREACHED);
        Arrays.fill(canDescend, false);
        Arrays.fill(canAscend, false);
        Arrays.fill(mustDescend, false);
        distance[target] = 0;
        byDistance[0] = target;
        canDescend[target] = true;
        int reached = 1;
        for (int next = 0; next < reached; next++) {
            reached = visitNeighbours(byDistance[next], reached);
        }
        return reached;
    }

    private int visitNeighbours(int at, int known) {
        int reached = known;
        int hops = distance[at] + 1;
        for (int from : graph.neighbours[at]) {
            if (distance[from] >= hops) {
                boolean down = ranks[from] < ranks[at];
                if (!down || canDescend[at]) {
                    if (distance[from] != hops) {
                        distance[from] = hops;
                        byDistance[reached++] = from;
                    }
                    canDescend[from] |= down;
                    canAscend[from] |= !down;
                }
            }
        }
        return reached;
    }

    /** The island's switches, from the target outwards. */
    int nearest(int index) {
        return byDistance[index];
    }

    int distance(int at) {
        return distance[at];
    }

    /** Fills in the links by which a switch may send, and counts them. It must be asked after all farther ones. */
    int choices(int at, int[] links) {
        int count = choices(at, links, false);
        return count > 0 ? count : choices(at, links, true);
    }

    /** Coming down to a switch costs it its ways up, so that is the last resort. */
    private int choices(int at, int[] links, boolean lastResort) {
        int[] neighbours = graph.neighbours[at];
        int hops = distance[at] - 1;
        int count = 0;
        for (int link = 0; link < neighbours.length; link++) {
            int far = neighbours[link];
            if (distance[far] == hops) {
                boolean down = ranks[at] < ranks[far];
                if (down ? canDescend[far] && (lastResort || !canAscend[far] || mustDescend[far]) : !mustDescend[at]) {
                    mustDescend[far] |= down;
                    links[count++] = link;
                }
            }
        }
        return count;
    }
}
