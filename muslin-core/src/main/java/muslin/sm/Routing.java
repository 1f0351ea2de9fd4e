package muslin.sm;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.wire.PortAddress;

/**
 * Fills the switches' tables. Among its {@link Ways} to a LID, a switch takes the one that would be least busy if every
 * host sent to every other. A fat tree so spreads its destinations evenly over every link, tier by tier.
 */
final class Routing {
    /**
     * A LID, and the port by which its switch reaches it.
     *
     * @param offset from its port's base LID
     */
    private record Destination(int lid, int offset, int port, boolean isHost) {}

    /** How near to the unavoidable load the busiest link must be for other rankings not to be tried. */
    private static final double GOOD_ENOUGH = 1.25;

    private final SwitchGraph graph;
    private final Ways ways;
    /** For each switch, the links that lead to the target in hand, and how many they are. */
    private final int[][] choices;

    private final int[] choiceCounts;

    /** For each switch, the sum of the loads along its least busy way to that target. */
    private final double[] ahead;

    /** For each choice of the switch in hand, the load on the link and beyond it. */
    private final double[] busy = new double[Switch.MAX_PORTS];

    /** For each switch and link, the time that a byte takes. */
    private final double[][] costs;

    /** By offset, switch and link. Each offset is balanced by itself, since most programs use only base LIDs. */
    private final Map<Integer, double[][]> loads = new HashMap<>();

    /** For each switch and each of the destinations in hand, how many hosts send through it. */
    private final int[][] senders;

    private Routing(SwitchGraph graph, int[] ranks) {
        this.graph = graph;
        ways = new Ways(graph, ranks);
        choices =
                Stream.of(graph.neighbours).map(links -> new int[links.length]).toArray(int[][]::new);
        choiceCounts = new int[graph.size()];
        ahead = new double[graph.size()];
        senders = new int[graph.size()]
                [1 + graph.edges.stream().mapToInt(List::size).max().orElse(0)];
        costs = Stream.of(graph.ports)
                .map(ports -> Stream.of(ports)
                        .mapToDouble(port ->
                                (double) requireNonNull(port.link()).fullRate().femtosecondsPerByte())
                        .toArray())
                .toArray(double[][]::new);
    }

    /** Keeps the routes of the ranking whose busiest link is the least busy. */
    static void route(List<Switch> switches, int topLid) {
        var graph = new SwitchGraph(switches);
        List<int[]> rankings = SwitchOrder.candidates(graph);
        int best = 0;
        int tried = 0;
        double least = Double.MAX_VALUE;
        double enough = 0;
        for (; tried < rankings.size() && least > enough; tried++) {
            var routing = new Routing(graph, rankings.get(tried));
            double heaviest = routing.fillTables(topLid);
            enough = GOOD_ENOUGH * routing.unavoidableLoad();
            if (heaviest < least) {
                least = heaviest;
                best = tried;
            }
        }
        if (best != tried - 1) {
            new Routing(graph, rankings.get(best)).fillTables(topLid);
        }
    }

    /** What the hosts of one switch put on its links, however well they are spread. */
    private double unavoidableLoad() {
        double hosts = IntStream.of(graph.hosts).sum();
        return IntStream.range(0, graph.size())
                .filter(at -> costs[at].length > 0)
                .mapToDouble(at -> graph.hosts[at]
                        * (hosts - graph.hosts[at])
                        / Arrays.stream(costs[at]).map(cost -> 1 / cost).sum())
                .max()
                .orElse(0);
    }

    /** Returns the heaviest load. */
    private double fillTables(int topLid) {
        graph.switches.forEach(relay -> relay.setTopLid(topLid));
        var routed = new BitSet();
        for (int target = 0; target < graph.size(); target++) {
            for (List<Destination> destinations : destinations(target)) {
                route(target, destinations);
                destinations.forEach(destination -> routed.set(destination.lid));
            }
        }
        for (int lid = routed.nextClearBit(0); lid <= topLid; lid = routed.nextClearBit(lid + 1)) {
            for (Switch relay : graph.switches) {
                relay.setRoute(lid, Switch.NO_ROUTE);
            }
        }
        return loads.values().stream()
                .flatMap(Stream::of)
                .flatMapToDouble(Arrays::stream)
                .max()
                .orElse(0);
    }

    /** The LIDs at a switch, by offset. */
    private Collection<List<Destination>> destinations(int target) {
        var byOffset = new TreeMap<Integer, List<Destination>>();
        Switch relay = graph.switches.get(target);
        ObjIntConsumer<PortAddress> add = (address, port) -> {
            boolean isHost = port != 0 && SwitchGraph.facesHost(relay.port(port));
            for (int offset = 0; address.lid() != 0 && offset < 1 << address.lmc(); offset++) {
                byOffset.computeIfAbsent(offset, _ -> new ArrayList<>())
                        .add(new Destination(address.lid() + offset, offset, port, isHost));
            }
        };
        add.accept(relay.endPorts().getFirst().address(), 0);
        for (Port port : graph.edges.get(target)) {
            Port peer = requireNonNull(port.peer());
            add.accept(peer.node().endPorts().get(peer.number() - 1).address(), port.number());
        }
        return byOffset.values();
    }

    private void route(int target, List<Destination> destinations) {
        Destination[] batch = destinations.toArray(new Destination[0]);
        double[][] load = loads.computeIfAbsent(
                batch[0].offset,
                _ -> Stream.of(costs).map(links -> new double[links.length]).toArray(double[][]::new));
        int reached = ways.leadTo(target);
        for (int at = 0; at < graph.size(); at++) {
            Arrays.fill(senders[at], 0, batch.length, graph.hosts[at]);
            if (at == target || ways.distance(at) == SwitchGraph.UNREACHED) {
                for (Destination destination : batch) {
                    graph.switches.get(at).setRoute(destination.lid, at == target ? destination.port : Switch.NO_ROUTE);
                }
            }
        }
        for (int index = reached - 1; index > 0; index--) {
            int at = ways.nearest(index);
            choiceCounts[at] = ways.choices(at, choices[at]);
        }
        ahead[target] = 0;
        for (int index = 1; index < reached; index++) {
            int at = ways.nearest(index);
            ahead[at] = weighChoices(at, load[at]);
        }
        for (int index = reached - 1; index > 0; index--) {
            int at = ways.nearest(index);
            forward(at, batch, load[at]);
        }
    }

    /** Fills in {@link #busy}, and returns the least of it. */
    private double weighChoices(int at, double[] load) {
        int[] links = choices[at];
        int[] neighbours = graph.neighbours[at];
        double least = Double.MAX_VALUE;
        for (int choice = 0; choice < choiceCounts[at]; choice++) {
            double sum = load[links[choice]] + ahead[neighbours[links[choice]]];
            busy[choice] = sum;
            if (sum < least) {
                least = sum;
            }
        }
        return least;
    }

    private void forward(int at, Destination[] batch, double[] load) {
        Switch relay = graph.switches.get(at);
        int count = choiceCounts[at];
        weighChoices(at, load);
        // Ties go to another link for each offset, so that a port's LIDs take different paths.
        int offset = batch[0].offset;
        boolean lastButOne = ways.distance(at) == 2;
        int firstChoice = (offset + offset / count * ways.distance(at)) % count;
        for (int i = 0; i < batch.length; i++) {
            // What goes to a switch itself, or only comes from one, is too little to count.
            int sending = batch[i].isHost ? senders[at][i] : 0;
            int choice = sending == 0 ? batch[i].lid % count : leastBusy(firstChoice, count);
            int link = choices[at][choice];
            int far = graph.neighbours[at][link];
            double added = sending * costs[at][link];
            load[link] += added;
            busy[choice] += added;
            senders[far][i] += sending;
            if (lastButOne) {
                // The last hop has no way round, so the switches still to choose are told of its load at once.
                ahead[far] += added / choiceCounts[far];
            }
            relay.setRoute(batch[i].lid, graph.ports[at][link].number());
        }
    }

    private int leastBusy(int firstChoice, int count) {
        int best = firstChoice;
        for (int i = firstChoice + 1; i < firstChoice + count; i++) {
            int choice = i < count ? i : i - count;
            if (busy[choice] < busy[best]) {
                best = choice;
            }
        }
        return best;
    }
}
