package muslin.cli.simulate;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import muslin.cli.output.Json;
import muslin.cluster.simulation.Results;
import muslin.cluster.simulation.Simulation;
import muslin.cluster.simulation.Timeline;
import muslin.cluster.traffic.FlowResult;
import org.jspecify.annotations.Nullable;

/** One run of a scenario, with the values that a sweep gave it. It has plots only if a report is wanted. */
record SimulatedRun(int number, Map<String, String> parameters, Results results, List<Timeline.Plot> plots) {
    private static final long BRAKED_NS = 200_000;

    static SimulatedRun of(
            Sweep.Variant variant,
            Simulation simulation,
            boolean plotted,
            DoubleConsumer progress,
            BooleanSupplier braked) {
        Timeline timeline = plotted ? simulation.keepTimeline() : null;
        while (simulation.step()) {
            progress.accept(simulation.progress());
            while (braked.getAsBoolean()) {
                LockSupport.parkNanos(BRAKED_NS);
            }
        }
        Results results = simulation.finish();
        progress.accept(1);
        return new SimulatedRun(
                variant.number(),
                variant.parameters(),
                results,
                timeline == null ? List.of() : timeline.plots(results));
    }

    /** As an element of a sweep's JSON. */
    Map<String, @Nullable Object> fields() {
        var fields = new LinkedHashMap<String, @Nullable Object>();
        fields.put("run", number);
        fields.put("parameters", parameters);
        fields.putAll(Json.fields(results));
        return fields;
    }

    /** As a row of a sweep's table. */
    Map<String, @Nullable Object> row() {
        var row = new LinkedHashMap<String, @Nullable Object>();
        Results.Spread times = results.completionUs();
        row.put("run", number);
        row.putAll(parameters);
        row.put("outcome", results.outcome());
        row.put("duration_us", results.durationUs());
        row.put("throughput_gbps", results.throughputGbps());
        row.put("p50_us", times == null ? null : times.p50());
        row.put("p99_us", times == null ? null : times.p99());
        row.put("max_us", times == null ? null : times.max());
        row.put(
                "slowest_gbps",
                results.flows().stream()
                        .filter(flow -> flow.startUs() != null)
                        .map(FlowResult::gbps)
                        .min(Double::compare)
                        .orElse(null));
        row.put("fairness", results.fairness());
        row.put("failed_flows", results.flowStates().getOrDefault("failed", 0));
        return row;
    }
}
