package muslin.cluster.simulation;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import muslin.cluster.Cluster;
import muslin.cluster.fault.Faults;
import muslin.cluster.traffic.FlowResult;
import muslin.cluster.traffic.Workload;
import muslin.cluster.traffic.WriteFlow;
import muslin.engine.Counters;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.text.Nearest;
import muslin.transport.TransportCounter;
import org.jspecify.annotations.Nullable;

/**
 * What a run has come to.
 *
 * @param completionUs of the finished flows, each from its own start; null if there is none
 * @param fairness Jain's index of the rates of the flows that started: 1 if all are equal, 1/N if one has it all
 * @param descriptions of the nodes whose descriptions say more than their names
 * @param counters those that have moved, summed over all ports
 */
public record Results(
        String outcome,
        long seed,
        int hosts,
        int switches,
        double durationUs,
        long deliveredBytes,
        double throughputGbps,
        Map<String, Integer> flowStates,
        @Nullable Spread completionUs,
        @Nullable Double fairness,
        List<PortLoad> busiestPorts,
        List<PortLoad> mostWaitingPorts,
        Map<String, String> descriptions,
        Map<String, Long> counters,
        List<Faults.Entry> faults,
        Simulation.@Nullable Deadlock deadlock,
        List<FlowResult> flows) {
    static final int LISTED_PORTS = 8;

    /** A percentile is the least value that so many of all do not exceed. */
    public record Spread(double min, double p50, double p90, double p99, double max) {
        static Spread of(long[] sortedPs) {
            return new Spread(at(sortedPs, 0), at(sortedPs, 50), at(sortedPs, 90), at(sortedPs, 99), at(sortedPs, 100));
        }

        static double at(long[] sortedPs, int percent) {
            return Workload.micros(sortedPs[Math.max(0, Math.ceilDiv(percent * sortedPs.length, 100) - 1)]);
        }
    }

    static Results of(
            Cluster cluster,
            Workload workload,
            Simulation.Outcome outcome,
            long durationPs,
            List<Faults.Entry> faults,
            Simulation.@Nullable Deadlock deadlock) {
        List<Port> ports = PortLoad.portsOf(cluster);
        List<FlowResult> flows = workload.results();
        var states = new TreeMap<String, Integer>();
        flows.forEach(flow -> states.merge(flow.state(), 1, Integer::sum));
        long[] completionsPs = sortedCompletionsPs(workload);
        return new Results(
                Nearest.label(outcome),
                cluster.options().seed(),
                cluster.hosts().size(),
                cluster.switches().size(),
                Workload.micros(durationPs),
                workload.deliveredBytes(),
                Workload.gbps(workload.deliveredBytes(), durationPs),
                states,
                completionsPs.length == 0 ? null : Spread.of(completionsPs),
                fairness(flows),
                loads(ports, PortLoad::busyPs, durationPs),
                loads(ports, PortLoad::waitingPs, durationPs),
                descriptions(cluster),
                counters(cluster, ports),
                faults,
                deadlock,
                flows);
    }

    /** Whether the run ended in a deadlock, or any flow failed or could never start. */
    public boolean wentWrong() {
        return flowStates.containsKey(Nearest.label(WriteFlow.State.FAILED))
                || outcome.equals(Nearest.label(Simulation.Outcome.DEADLOCK))
                || outcome.equals(Nearest.label(Simulation.Outcome.NEVER_TRIGGERED));
    }

    /** A node's or a port's name, with the node's description if that says more. */
    public String label(String place) {
        String description = descriptions.get(place.substring(0, (place + ":").indexOf(':')));
        return description == null ? place : place + " (" + description + ")";
    }

    private static Map<String, String> descriptions(Cluster cluster) {
        var descriptions = new LinkedHashMap<String, String>();
        for (int i = 0; i < cluster.nodes().size(); i++) {
            String given = cluster.options().topology().nodes().get(i).description();
            String name = cluster.nodes().get(i).name();
            if (given != null && !given.isEmpty() && !given.equals(name) && !given.startsWith(name + " ")) {
                descriptions.put(name, given);
            }
        }
        return descriptions;
    }

    static long[] sortedCompletionsPs(Workload workload) {
        return workload.flows().stream()
                .filter(flow -> flow.state() == WriteFlow.State.FINISHED)
                .mapToLong(WriteFlow::durationPs)
                .sorted()
                .toArray();
    }

    private static List<PortLoad> loads(List<Port> ports, ToDoubleFunction<Port> figure, long durationPs) {
        return PortLoad.top(ports, LISTED_PORTS, figure).stream()
                .map(port -> PortLoad.of(port, durationPs))
                .toList();
    }

    private static @Nullable Double fairness(List<FlowResult> flows) {
        double sum = 0;
        double squares = 0;
        int count = 0;
        for (FlowResult flow : flows) {
            sum += flow.gbps();
            squares += flow.gbps() * flow.gbps();
            count += flow.startUs() == null ? 0 : 1;
        }
        return sum == 0 ? null : PortLoad.share(sum * sum, count * squares);
    }

    private static Map<String, Long> counters(Cluster cluster, List<Port> ports) {
        var links = new ArrayList<Counters<PortCounter>>();
        ports.forEach(port -> links.add(port.counters()));
        var transports = new ArrayList<Counters<TransportCounter>>();
        cluster.hosts().forEach(host -> host.ports().forEach(port -> transports.add(port.counters())));
        var totals = new LinkedHashMap<String, Long>();
        addUp(links, PortCounter.values(), PortCounter::label, totals);
        addUp(transports, TransportCounter.values(), TransportCounter::label, totals);
        return totals;
    }

    private static <C extends Enum<C>> void addUp(
            List<Counters<C>> all, C[] catalogue, Function<C, String> label, Map<String, Long> totals) {
        var sums = new Counters<C>(catalogue.length);
        all.forEach(sums::addAll);
        for (C counter : catalogue) {
            if (sums.get(counter) != 0) {
                totals.put(label.apply(counter), sums.get(counter));
            }
        }
    }
}
