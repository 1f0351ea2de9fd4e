package muslin.cli.web;

import muslin.Fabric;
import muslin.cluster.watch.Gauges;
import muslin.engine.Engine;

/** Reads a fabric's gauges again and again. For one thread at a time. */
public final class Meter {
    private static final long FIRST_SPAN_MS = 250;
    private static final long USUAL_LONGEST_SPAN_NS = 10_000_000_000L;

    private final Fabric fabric;
    private final long longestSpanNs;
    private final Gauges gauges = new Gauges();
    private long readNs;
    private double pace = 1;

    Meter(Fabric fabric) {
        this(fabric, 0);
    }

    /** For a reader that means to pause for so long between readings. */
    public Meter(Fabric fabric, long pauseNs) {
        this.fabric = fabric;
        longestSpanNs = pauseNs + USUAL_LONGEST_SPAN_NS;
    }

    /** The rates since the last reading, or over a moment if that is long ago. Good until the next reading. */
    public Gauges read() throws InterruptedException {
        if (gauges.all().isEmpty() || ageNs() > longestSpanNs) {
            survey();
            Thread.sleep(FIRST_SPAN_MS);
        }
        long beforeNs = readNs;
        long beforePs = gauges.modelPs();
        survey();
        pace = Math.min(1, (double) (gauges.modelPs() - beforePs) / Engine.NANOSECOND / (readNs - beforeNs));
        return gauges;
    }

    private void survey() {
        readNs = System.nanoTime();
        fabric.survey(gauges);
    }

    long ageNs() {
        return System.nanoTime() - readNs;
    }

    /** How fast model time has passed, as a share of the wall clock's speed. */
    public double pace() {
        return pace;
    }
}
