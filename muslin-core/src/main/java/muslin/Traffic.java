package muslin;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import muslin.cluster.Cluster;
import muslin.cluster.traffic.FlowResult;
import muslin.cluster.traffic.Workload;
import muslin.live.LiveFabric;

/** Built-in flows on a running fabric. */
public final class Traffic {
    /** What the flows have done, in so much model time. */
    public record Result(long deliveredBytes, double modelUs, double gbps, List<FlowResult> flows) {}

    private static final long LOOK_NS = 50_000_000;

    /** How long flows that are asked to finish get for their last writes. */
    private static final long GRACE_NS = 1_000_000_000;

    private final LiveFabric live;
    private final Workload workload;
    private final CountDownLatch over = new CountDownLatch(1);
    private volatile boolean finishing;
    private long lastedPs;

    /** For the model's owner. If filling the workload fails, no flow starts. */
    Traffic(LiveFabric live, Cluster cluster, BiConsumer<Cluster, Workload> filler) {
        this.live = live;
        workload = new Workload(cluster.engine());
        workload.whenOver(() -> {
            lastedPs = workload.elapsedPs();
            over.countDown();
        });
        try {
            filler.accept(cluster, workload);
        } catch (IllegalArgumentException mistake) {
            workload.stop();
            throw mistake;
        }
    }

    /** Makes {@link #await} end the flows. */
    public void finish() {
        finishing = true;
    }

    /** Waits for the flows, and ends them after so much time on the wall clock, or when the fabric stops. */
    public Result await(long limitNs) throws InterruptedException {
        try {
            if (!isOverWithin(limitNs, true)) {
                live.callUnlessClosed(workload::drain);
                isOverWithin(GRACE_NS, false);
            }
        } finally {
            live.callUnlessClosed(workload::stop);
        }
        long durationPs = isOverWithin(Long.MAX_VALUE, false) ? lastedPs : workload.elapsedPs();
        long bytes = workload.deliveredBytes();
        return new Result(bytes, Workload.micros(durationPs), Workload.gbps(bytes, durationPs), workload.results());
    }

    private boolean isOverWithin(long limitNs, boolean heedsFinish) throws InterruptedException {
        long startNs = System.nanoTime();
        for (long leftNs = limitNs; leftNs > 0; leftNs = limitNs - (System.nanoTime() - startNs)) {
            if (over.await(Math.min(leftNs, LOOK_NS), TimeUnit.NANOSECONDS)) {
                return true;
            }
            if (live.isClosed() || (heedsFinish && finishing)) {
                break;
            }
        }
        return false;
    }
}
