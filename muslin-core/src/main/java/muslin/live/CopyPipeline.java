package muslin.live;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import muslin.transport.CopyBatch;
import muslin.transport.CopyCrew;

/**
 * Shares bulk copies between the model's owner and one helper on another core. Either reads a batch whenever it likes,
 * then waits for that batch's turn to write. The owner joins in only when it is too far ahead.
 */
final class CopyPipeline implements CopyCrew {
    /** A helper waits this long for the next batch before it sleeps. */
    private static final long HELPER_SPIN_NS = 30_000;

    /** A wait this long means that the helper has lost its core in mid-batch. */
    private static final long STALL_NS = 1_000_000;

    private static final long REST_AFTER_STALL_NS = 5_000_000;

    private static final int OWNER_BATCHES_PER_YIELD = 8;

    private final Runnable wakeHelper;
    private final CopyBatch[] batches = new CopyBatch[DEPTH];
    private final CopyBatch.Bench helpersBench = new CopyBatch.Bench();
    private final AtomicLong claimed = new AtomicLong();
    private final AtomicBoolean helped = new AtomicBoolean();
    private volatile long submitted;
    private volatile long written;
    private volatile boolean wanted;
    private volatile boolean moreExpected;
    private volatile long restsUntilNs = System.nanoTime();

    CopyPipeline(Runnable wakeHelper) {
        this.wakeHelper = wakeHelper;
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the model's owner submits.
    public void submit(CopyBatch batch, CopyBatch.Bench bench) {
        batches[(int) (submitted % DEPTH)] = batch;
        submitted++;
        if (batch.isFull()) {
            moreExpected = true;
        }
        if (helped.get() && submitted % OWNER_BATCHES_PER_YIELD == 0) {
            letProgramsIn();
        }
        if (wanted || helped.get()) {
            return;
        }
        // The helper takes its core from a program that may have posting to do.
        if (batch.isBulk() && !isResting()) {
            wanted = true;
            wakeHelper.run();
        } else {
            finishOldest(bench);
        }
    }

    @Override
    public int unfinished() {
        return (int) (submitted - written);
    }

    @Override
    public void finishOldest(CopyBatch.Bench bench) {
        long oldest = written;
        if (oldest < submitted) {
            carryOutNext(bench);
            awaitWritten(oldest + 1);
        }
    }

    boolean wantsHelp() {
        return wanted;
    }

    /** For a worker that does not own the model. Returns when there is nothing to do. */
    void help() {
        if (!wanted) {
            return;
        }
        boolean first = helped.compareAndSet(false, true);
        wanted = false;
        if (first) {
            for (long idleNs = System.nanoTime(); isNeeded() && System.nanoTime() - idleNs < HELPER_SPIN_NS; ) {
                if (carryOutNext(helpersBench)) {
                    letProgramsIn();
                    idleNs = System.nanoTime();
                }
            }
            helped.set(false);
        }
    }

    /** The links are empty: the helper may go once the submitted batches are taken. */
    void expectNoMore() {
        if (moreExpected) {
            moreExpected = false;
        }
    }

    /** With a worker busy on its core, a program back from its nap waits a whole time slice, and its queue runs dry. */
    private static void letProgramsIn() {
        Libc.SCHED_YIELD.call();
    }

    private boolean isNeeded() {
        return !isResting() && (moreExpected || claimed.get() < submitted);
    }

    private boolean isResting() {
        return restsUntilNs - System.nanoTime() > 0;
    }

    private boolean carryOutNext(CopyBatch.Bench bench) {
        long index = claimed.get();
        if (index == submitted || !claimed.compareAndSet(index, index + 1)) {
            return false;
        }
        CopyBatch batch = batches[(int) (index % DEPTH)];
        batch.read(bench);
        awaitWritten(index);
        batch.write(bench);
        written = index + 1;
        return true;
    }

    private void awaitWritten(long count) {
        for (long startNs = System.nanoTime(); written < count; Thread.onSpinWait()) {
            if (System.nanoTime() - startNs > STALL_NS) {
                restsUntilNs = System.nanoTime() + REST_AFTER_STALL_NS;
                LockSupport.parkNanos(HELPER_SPIN_NS);
            }
        }
    }
}
