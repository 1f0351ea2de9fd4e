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
    /**
     * A link by which the ranking can grow.
     *
     * @param climbs whether it leads to a less remote switch
     * @param sequence how many were found before it
     */
    private record Step(int to, long remoteness, boolean climbs, int port, int sequence) {}

    private static final Comparator<Step> OUTWARDS =
            Comparator.comparingLong(Step::remoteness).thenComparingInt(Step::sequence);

    /** For director switches, whose line boards share their spines: every board of a leaf comes before those. */
    private static final Comparator<Step> CLIMBS_FIRST = Comparator.<Step>comparingLong(
                    step -> step.climbs ? Long.MIN_VALUE : step.remoteness)
            .thenComparingInt(Step::sequence);

    /** Takes a torus ring by ring and a dragonfly group by group, if its ports are used alike throughout. */
    private static final Comparator<Step> BY_PORT =
            Comparator.comparingInt(Step::port).thenComparingInt(Step::sequence);

    private SwitchOrder() {}

    /** The rankings worth trying, each with a rank for every switch. */
    static List<int[]> candidates(SwitchGraph graph) {
        long[] remoteness = remoteness(graph);
        int most = IntStream.of(graph.hosts).max().orElse(0);
        // A spine with a stray host is no leaf.
        IntPredicate isLeaf = at -> 2 * graph.hosts[at] > most;
        List<Integer> roots = IntStream.range(0, graph.size())
                .boxed()
                .sorted(Comparator.<Integer, Boolean>comparing(at -> !isLeaf.test(at))
                        .thenComparingLong(at -> remoteness[at]))
                .toList();
        boolean hasTiers = IntStream.range(0, graph.size())
                .filter(isLeaf)
                .flatMap(at -> IntStream.of(graph.neighbours[at]))
                .noneMatch(isLeaf);
        int[] first = grow(graph, roots, remoteness, OUTWARDS);
        List<int[]> others = hasTiers
                ? List.of(grow(graph, roots, remoteness, CLIMBS_FIRST), grow(graph, roots, depths(graph), OUTWARDS))
                : List.of(grow(graph, roots, remoteness, BY_PORT));
        return Stream.concat(Stream.of(first), others.stream().filter(other -> !pointAlike(graph, first, other)))
                .toList();
    }

    private static boolean pointAlike(SwitchGraph graph, int[] one, int[] other) {
        return IntStream.range(0, graph.size())
                .allMatch(at -> IntStream.of(graph.neighbours[at])
                        .allMatch(far -> (one[far] < one[at]) == (other[far] < other[at])));
    }

    /** Lower for each tier above the switches that have hosts. */
    private static long[] depths(SwitchGraph graph) {
        int[] distance = distances(
                graph,
                IntStream.range(0, graph.size())
                        .filter(at -> graph.hosts[at] > 0)
                        .toArray());
        return IntStream.of(distance).mapToLong(hops -> -hops).toArray();
    }

    private static int[] grow(SwitchGraph graph, List<Integer> roots, long[] remoteness, Comparator<Step> order) {
        int[] ranks = new int[graph.size()];
        var frontier = new PriorityQueue<>(order);
        int found = 0;
        int ranked = 0;
        for (int root : roots) {
            frontier.add(new Step(root, 0, false, 0, 0));
            while (!frontier.isEmpty()) {
                int at = frontier.remove().to;
                if (ranks[at] == 0) {
                    ranks[at] = ++ranked;
                    for (int link = 0; link < graph.neighbours[at].length; link++) {
                        int far = graph.neighbours[at][link];
                        if (ranks[far] == 0) {
                            frontier.add(new Step(
                                    far,
                                    remoteness[far],
                                    remoteness[far] < remoteness[at],
                                    graph.ports[at][link].number(),
                                    found++));
                        }
                    }
                }
            }
        }
        return ranks;
    }

    /** For each switch, the sum of its distances from the hosts of its island. */
    private static long[] remoteness(SwitchGraph graph) {
        long[] sums = new long[graph.size()];
        for (int source = 0; source < graph.size(); source++) {
            long weight = graph.hosts[source];
            if (weight > 0) {
                int[] distance = distances(graph, source);
                for (int at = 0; at < sums.length; at++) {
                    sums[at] += distance[at] == SwitchGraph.UNREACHED ? 0 : weight * distance[at];
                }
            }
        }
        return sums;
    }

    /** From the nearest of the sources. */
    private static int[] distances(SwitchGraph graph, int... sources) {
        int[] distance = new int[graph.size()];
        int[] queue = new int[graph.size()];
        Arrays.fill(distance, SwitchGraph.UNREACHED);
        int reached = visit(sources, 0, distance, queue, 0);
        for (int next = 0; next < reached; next++) {
            reached = visit(graph.neighbours[queue[next]], distance[queue[next]] + 1, distance, queue, reached);
        }
        return distance;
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
