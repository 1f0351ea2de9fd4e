package muslin.cli.soak;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.ToLongFunction;
import muslin.cli.harness.Stage;

/** What the fabric's process holds. The heap is what a full collection leaves, with the journal cleared. */
record Footprint(long heapKib, long residentKib, long descriptors, long mappings, long threads) {
    /** A figure, and by how much it may differ with no leak: the JIT, the journal and the allocators take time to settle. */
    private record Gauge(String name, ToLongFunction<Footprint> figure, long slack) {}

    private static final List<Gauge> GAUGES = List.of(
            new Gauge("heap KiB", Footprint::heapKib, 2048),
            new Gauge("resident KiB", Footprint::residentKib, 24 * 1024),
            new Gauge("descriptors", Footprint::descriptors, 0),
            new Gauge("mappings", Footprint::mappings, 32),
            new Gauge("threads", Footprint::threads, 2));

    static Footprint of(Stage stage, long pid) {
        long[] figures =
                stage.run("""
                        set -eo pipefail; cd /proc/%d
                        muslin why --clear >/dev/null
                        "$JAVA_HOME/bin/jcmd" %1$d GC.class_histogram | awk '/^ *[0-9]+: / && !/Filler/ { sum += $3 } END { print int(sum / 1024) }'
                        awk '$1 == "RssAnon:" { print $2 }' status
                        ls fd | wc -l; wc -l <maps; ls task | wc -l""".formatted(pid)).lines().mapToLong(Long::parseLong).toArray();
        return new Footprint(figures[0], figures[1], figures[2], figures[3], figures[4]);
    }

    /** Compares the least of each half of the samples: a leak raises that, and a busy moment does not. */
    static String requireFlat(List<Footprint> samples) {
        var figures = new StringJoiner(", ");
        boolean flat = true;
        for (Gauge gauge : GAUGES) {
            long early = least(samples.subList(0, samples.size() / 2), gauge);
            long late = least(samples.subList(samples.size() / 2, samples.size()), gauge);
            figures.add("%s %,d to %,d".formatted(gauge.name, early, late));
            flat &= late <= early + gauge.slack;
        }
        if (!flat) {
            throw new AssertionError("the fabric has grown: " + figures);
        }
        return figures.toString();
    }

    private static long least(List<Footprint> samples, Gauge gauge) {
        return samples.stream().mapToLong(gauge.figure).min().orElseThrow();
    }
}
