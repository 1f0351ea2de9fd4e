package muslin.sm;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ranks the switches, so that a link goes <em>up</em> if it leads to a lower rank. Routes that never go up after going
 * down cannot deadlock, and they join all of an island if each switch but its first has a link up.
 *
 * <p>The ranking grows from a leaf, and always takes the neighbour that is nearest to the hosts as a whole. In a fat
 * tree that puts the spines above the leaves, so every shortest path between hosts is allowed, while the spines reach
 * each other by way of that first leaf.
 */
final class SwitchOrder {
    /** A link by which the ranking can grow, and how many were found before it. */
    private record Step(int to, long remoteness, int port, int sequence) {}

    private static final Comparator<Step> OUTWARDS =
            Comparator.comparingLong(Step::remoteness).thenComparingInt(Step::sequence);

    /** Takes a torus ring by ring and a dragonfly group by group, if its ports are used alike throughout. */
    private static final Comparator<Step> BY_PORT =
            Comparator.comparingInt(Step::port).thenComparingInt(Step::sequence);

    private SwitchOrder() {}

    /** The rankings worth trying, each with a rank for every switch. */
    static List<int[]> candidates(SwitchGraph graph) {
        long[] remoteness = remoteness(graph);
        int most = graph.mostEdges();
        // A spine with a stray host or an aggregation node is no leaf.
        IntPredicate isLeaf = at -> 2 * graph.edges.get(at).size() > most;
        List<Integer> roots = IntStream.range(0, graph.size())
                .boxed()
                .sorted(Comparator.<Integer, Boolean>comparing(at -> !isLeaf.test(at))
                        .thenComparingLong(at -> remoteness[at]))
                .toList();
        boolean hasTiers = IntStream.range(0, graph.size())
                .filter(isLeaf)
                .flatMap(at -> IntStream.of(graph.neighbours[at]))
                .noneMatch(isLeaf);
        return (hasTiers ? Stream.of(OUTWARDS) : Stream.of(OUTWARDS, BY_PORT))
                .map(order -> grow(graph, roots, remoteness, order))
                .toList();
    }

    private static int[] grow(SwitchGraph graph, List<Integer> roots, long[] remoteness, Comparator<Step> order) {
        int[] ranks = new int[graph.size()];
        var frontier = new PriorityQueue<>(order);
        int found = 0;
        int ranked = 0;
        for (int root : roots) {
            frontier.add(new Step(root, 0, 0, 0));
            while (!frontier.isEmpty()) {
                int at = frontier.remove().to;
                if (ranks[at] == 0) {
                    ranks[at] = ++ranked;
                    for (int link = 0; link < graph.neighbours[at].length; link++) {
                        int far = graph.neighbours[at][link];
                        if (ranks[far] == 0) {
                            frontier.add(new Step(far, remoteness[far], graph.ports[at][link].number(), found++));
                        }
                    }
                }
            }
        }
        return ranks;
    }

    /** For each switch, the sum of its distances from the end ports of its island. */
    private static long[] remoteness(SwitchGraph graph) {
        long[] sums = new long[graph.size()];
        int[] distance = new int[graph.size()];
        int[] queue = new int[graph.size()];
        for (int source = 0; source < graph.size(); source++) {
            long weight = graph.edges.get(source).size();
            if (weight > 0) {
                Arrays.fill(distance, SwitchGraph.UNREACHED);
                distance[source] = 0;
                queue[0] = source;
                for (int next = 0, reached = 1; next < reached; next++) {
                    int at = queue[next];
                    sums[at] += weight * distance[at];
                    reached = visit(graph.neighbours[at], distance[at] + 1, distance, queue, reached);
                }
            }
        }
        return sums;
    }

    private static int visit(int[] neighbours, int hops, int[] distance, int[] queue, int queued) {
        int reached = queued;
        for (int far : neighbours) {
            if (distance[far] == SwitchGraph.UNREACHED) {
                distance[far] = hops;
                queue[reached++] = far;
            }
        }
        return reached;
    }
}
