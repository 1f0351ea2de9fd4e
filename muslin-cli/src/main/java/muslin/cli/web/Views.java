package muslin.cli.web;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import muslin.Fabric;
import muslin.cluster.fault.Faults;
import muslin.cluster.watch.Chart;
import muslin.cluster.watch.Gauge;
import muslin.cluster.watch.Gauges;
import muslin.cluster.watch.Troubles;
import muslin.kernel.Inventory;
import org.jspecify.annotations.Nullable;

/** What the page reads. */
final class Views {
    private static final int EXPLANATIONS = 100;
    private static final int QUEUE_PAIRS = 200;

    /** Pages that ask within this time get the same reading. */
    private static final long FRESH_NS = 500_000_000;

    /** Shares go out as whole numbers. */
    private static final int WHOLE = 10_000;

    /** {@code ports} has five numbers for each port that is not quiet: index, health, load, waiting and errors. */
    @SuppressWarnings("ArrayRecordComponent") // Boxed, a busy fabric's numbers would keep the collector busy.
    public record Reading(Gauges.Totals totals, double pace, long[] ports) {}

    private final Fabric fabric;
    private final Meter meter;
    private @Nullable Reading reading;

    Views(Fabric fabric) {
        this.fabric = fabric;
        meter = new Meter(fabric);
    }

    void chart(Call call) throws IOException {
        var chart = new Chart();
        fabric.survey(chart);
        call.sendJson(Map.of("name", fabric.name(), "nodes", chart.nodes(), "cables", chart.cables()));
    }

    void gauges(Call call) throws IOException, InterruptedException {
        call.sendJson(freshReading());
    }

    private synchronized Reading freshReading() throws InterruptedException {
        if (reading == null || meter.ageNs() > FRESH_NS) {
            Gauges gauges = meter.read();
            LongStream.Builder ports = LongStream.builder();
            for (Gauge gauge : gauges.all()) {
                if (!gauge.isQuiet()) {
                    ports.add(gauge.index())
                            .add(gauge.health().ordinal())
                            .add(whole(gauge.load()))
                            .add(whole(gauge.waiting()))
                            .add(gauge.errors());
                }
            }
            reading = new Reading(gauges.totals(), meter.pace(), ports.build().toArray());
        }
        return reading;
    }

    /** Rounded up, so that a trickle still shows. */
    private static long whole(double share) {
        return (long) Math.ceil(share * WHOLE);
    }

    void events(Call call) throws IOException {
        var troubles = new Troubles(EXPLANATIONS);
        fabric.survey(troubles);
        call.sendJson(Map.of("explanations", troubles.latest(), "faults", fabric.faults(Faults::list)));
    }

    void port(Call call) throws IOException {
        call.sendJson(fabric.moment(call.parameter("place")));
    }

    void queuePairs(Call call) throws IOException {
        List<Inventory.Qp> all = fabric.inventory(call.parameter("host")).queuePairs();
        call.sendJson(Map.of("count", all.size(), "first", all.subList(0, Math.min(all.size(), QUEUE_PAIRS))));
    }
}
