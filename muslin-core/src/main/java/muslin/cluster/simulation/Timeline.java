package muslin.cluster.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muslin.cluster.Cluster;
import muslin.cluster.traffic.FlowPlan;
import muslin.cluster.traffic.Workload;
import muslin.cluster.traffic.WriteFlow;
import muslin.engine.Engine;
import muslin.fabric.Port;

/** Samples of a run at even intervals. When it is full, every other sample goes and the interval doubles. */
public final class Timeline {
    /** One line of a plot. */
    public record Curve(String label, List<Double> values) {}

    /** A plot's curves share its x values. A rate is the mean of the interval that ends at its x. */
    public record Plot(String title, String xLabel, String yLabel, List<Double> x, List<Curve> curves) {}

    private static final int MOST_SAMPLES = 256;
    private static final int FEWEST_SAMPLES = 32;

    /** Which ports are of interest shows only at the end, so all are sampled: fewer times, if they are many. */
    private static final int PORT_SAMPLES = 1 << 22;

    private static final int PLOTTED_FLOWS = 12;
    private static final String TIME = "time (µs)";

    @SuppressWarnings("ArrayRecordComponent") // Samples are never compared.
    private record Sample(long timePs, long bytes, int packets, long[] flowBytes, float[] busyPs, float[] waitingPs) {}

    private final Cluster cluster;
    private final Workload workload;
    private final List<Port> ports;
    private final List<WriteFlow> flows;
    private final int capacity;
    private List<Sample> samples = new ArrayList<>();
    private long intervalPs = 4 * Engine.MICROSECOND;

    Timeline(Cluster cluster, Workload workload) {
        this.cluster = cluster;
        this.workload = workload;
        ports = PortLoad.portsOf(cluster);
        capacity = Math.clamp(PORT_SAMPLES / (ports.size() + 1), FEWEST_SAMPLES, MOST_SAMPLES) & ~1;
        List<WriteFlow> all = workload.flows();
        int plotted = Math.min(PLOTTED_FLOWS, all.size());
        flows = IntStream.range(0, plotted)
                .mapToObj(i -> all.get(i * all.size() / plotted))
                .toList();
        sample();
    }

    long nextSamplePs() {
        return samples.size() * intervalPs;
    }

    void sample() {
        samples.add(take(nextSamplePs()));
        if (samples.size() > capacity) {
            List<Sample> all = samples;
            samples = new ArrayList<>();
            for (int i = 0; i < all.size(); i += 2) {
                samples.add(all.get(i));
            }
            intervalPs *= 2;
        }
    }

    /** A sliver of an interval would give a wild rate, so it joins the one before. */
    void end(long durationPs) {
        if (samples.size() > 1 && durationPs - samples.getLast().timePs < intervalPs / 2) {
            samples.removeLast();
        }
        samples.add(take(durationPs));
    }

    private Sample take(long timePs) {
        float[] busyPs = new float[ports.size()];
        float[] waitingPs = new float[ports.size()];
        for (int i = 0; i < ports.size(); i++) {
            busyPs[i] = (float) PortLoad.busyPs(ports.get(i));
            waitingPs[i] = (float) PortLoad.waitingPs(ports.get(i));
        }
        long[] flowBytes = flows.stream().mapToLong(WriteFlow::deliveredBytes).toArray();
        return new Sample(timePs, workload.deliveredBytes(), cluster.packets().inUse(), flowBytes, busyPs, waitingPs);
    }

    /** For a run that has ended. */
    public List<Plot> plots(Results results) {
        var rates = new ArrayList<Curve>();
        for (int i = 0; i < flows.size(); i++) {
            int index = i;
            FlowPlan plan = flows.get(i).plan();
            rates.add(rate(
                    results.label(plan.source().name()) + " to "
                            + results.label(plan.target().name()),
                    sample -> sample.flowBytes[index]));
        }
        int all = workload.flows().size();
        List<Double> packets =
                samples.stream().skip(1).map(sample -> (double) sample.packets).toList();
        return Stream.of(
                        overTime("Throughput", "Gb/s", List.of(rate("all flows", Sample::bytes))),
                        overTime(
                                flows.size() == all ? "Each flow" : flows.size() + " of the " + all + " flows",
                                "Gb/s",
                                rates),
                        overTime("Busiest ports", "% busy", shares(results, PortLoad::busyPs, Sample::busyPs)),
                        overTime(
                                "Ports that waited most",
                                "% waiting",
                                shares(results, PortLoad::waitingPs, Sample::waitingPs)),
                        overTime("Packets in the fabric", "packets", List.of(new Curve("packets", packets))),
                        completions())
                .filter(plot -> !plot.curves.isEmpty())
                .toList();
    }

    private Plot overTime(String title, String unit, List<Curve> curves) {
        return new Plot(
                title,
                TIME,
                unit,
                samples.stream()
                        .skip(1)
                        .map(sample -> Workload.micros(sample.timePs))
                        .toList(),
                curves);
    }

    private Curve rate(String label, ToLongFunction<Sample> bytes) {
        return curve(
                label,
                (from, to) -> Workload.gbps(bytes.applyAsLong(to) - bytes.applyAsLong(from), to.timePs - from.timePs));
    }

    private List<Curve> shares(Results results, ToDoubleFunction<Port> figure, Function<Sample, float[]> times) {
        return PortLoad.top(ports, Results.LISTED_PORTS, figure).stream()
                .map(port -> {
                    int index = ports.indexOf(port);
                    return curve(
                            results.label(port.name()),
                            (from, to) -> 100
                                    * PortLoad.share(times.apply(to)[index] - times.apply(from)[index], (double)
                                            (to.timePs - from.timePs)));
                })
                .toList();
    }

    private Curve curve(String label, BiFunction<Sample, Sample, Double> between) {
        return new Curve(
                label,
                IntStream.range(1, samples.size())
                        .mapToObj(i -> between.apply(samples.get(i - 1), samples.get(i)))
                        .toList());
    }

    private Plot completions() {
        long[] sortedPs = Results.sortedCompletionsPs(workload);
        List<Double> percents =
                IntStream.rangeClosed(0, 100).asDoubleStream().boxed().toList();
        return new Plot(
                "Completion times",
                "percentile of the finished flows",
                "µs",
                percents,
                sortedPs.length == 0
                        ? List.of()
                        : List.of(new Curve(
                                "completion time",
                                percents.stream()
                                        .map(percent -> Results.Spread.at(sortedPs, percent.intValue()))
                                        .toList())));
    }
}
