package muslin.cli.output;

import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;

/** A progress bar on standard error, if that is a terminal. Any thread may move it. */
public final class Progress implements AutoCloseable {
    private static final long REDRAW_NS = 200_000_000;
    private static final int WIDTH = 30;
    private static final String WIPE = "\r\033[K";

    private final boolean visible = Boolean.getBoolean("muslin.terminal");
    private final long startNs = System.nanoTime();
    private final int parts;
    private double done;
    private long drawnNs = startNs;

    public Progress(int parts) {
        this.parts = parts;
    }

    /** Takes how far one part has got, from 0 to 1. */
    public DoubleConsumer part() {
        return new DoubleConsumer() {
            private double last;

            @Override
            public void accept(double share) {
                if (visible) {
                    add(share - last);
                    last = share;
                }
            }
        };
    }

    private synchronized void add(double more) {
        done += more;
        long nowNs = System.nanoTime();
        if (nowNs - drawnNs > REDRAW_NS) {
            drawnNs = nowNs;
            double share = Math.clamp(done / parts, 0, 1);
            int filled = (int) (share * WIDTH);
            System.err.print(WIPE + "[" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + (int) (100 * share)
                    + "%  " + TimeUnit.NANOSECONDS.toSeconds(nowNs - startNs) + " s");
            System.err.flush();
        }
    }

    @Override
    public synchronized void close() {
        if (drawnNs != startNs) {
            System.err.print(WIPE);
            System.err.flush();
        }
    }
}
