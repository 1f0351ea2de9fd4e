package muslin.live;

import java.util.Arrays;
import muslin.abi.ShimProtocol;

/**
 * What the programs have lately done on each worker's core, and so how a worker should wait for more work. It belongs to
 * the model's owner.
 */
final class CoreUse {
    /** How long a worker on a quiet core spins for more work, and the longest gap within a burst of calls. */
    private static final long SPIN_ALONE_NS = 100_000;

    /** Moving the model to another core's cache costs more than waiting this long for a peer's prompt reply. */
    private static final long AWAIT_REPLY_NS = 3_000;

    /** A core is quiet if this many calls in a row have come from others. */
    private static final int BURST_CALLS = 8;

    /** A poller shows itself every few microseconds, but not while it naps. */
    private static final long POLLER_MEMORY_NS = 500_000;

    private final Board board;
    private final long[] lastCall = new long[ShimProtocol.MAX_WORKERS];
    private final long[] lastPollNs = new long[ShimProtocol.MAX_WORKERS];
    private final int workers;
    private long nowNs = System.nanoTime();
    private long lastWorkNs = nowNs;
    private boolean copiedLast;
    private long calls;
    private int burst;
    private int ringsThisTurn;
    private int ringer;
    private int callersThisTurn;

    CoreUse(Board board, int workers) {
        this.board = board;
        this.workers = workers;
        Arrays.fill(lastPollNs, nowNs - POLLER_MEMORY_NS);
    }

    void setTime(long timeNs) {
        nowNs = timeNs;
    }

    void called(int cpu, int rings) {
        int worker = board.workerOf(cpu);
        burst = (nowNs - lastWorkNs < SPIN_ALONE_NS ? Math.min(burst, BURST_CALLS) : 0) + Math.max(1, rings);
        calls += Math.max(1, rings);
        lastCall[worker] = calls;
        callersThisTurn |= 1 << worker;
        ringsThisTurn = (worker == ringer ? ringsThisTurn : 0) + rings;
        ringer = worker;
        lastWorkNs = nowNs;
        copiedLast = false;
    }

    void polled(int cpu) {
        lastPollNs[board.workerOf(cpu)] = nowNs;
    }

    /** Data or completions have reached a program, or the model has been passed on in expectation of work. */
    void worked(long timeNs) {
        lastWorkNs = timeNs;
        copiedLast = true;
    }

    boolean isQuiet(int worker) {
        return calls - lastCall[worker] >= BURST_CALLS;
    }

    private boolean isUnused(int worker) {
        return isQuiet(worker) && nowNs - lastPollNs[worker] >= POLLER_MEMORY_NS;
    }

    boolean shouldSpin(int worker) {
        boolean awaitsReply = copiedLast && lastCall[worker] == calls && ringsThisTurn <= 1;
        return nowNs - lastWorkNs < (isUnused(worker) ? SPIN_ALONE_NS : awaitsReply ? AWAIT_REPLY_NS : 0);
    }

    /** Whether a burst of calls from this worker's core has left some other core out. */
    boolean isOneSided(int worker) {
        if (burst < BURST_CALLS || isQuiet(worker)) {
            return false;
        }
        int other = other(worker);
        return other >= 0 && isQuiet(other);
    }

    /** Whether this turn served a program of the worker's own core, in the course of a burst. */
    boolean wasBusyWith(int worker) {
        return burst >= BURST_CALLS && (callersThisTurn & (1 << worker)) != 0;
    }

    /** A worker whose core no program seems to want, or -1. */
    int relief() {
        for (int worker = 0; worker < workers; worker++) {
            if (isUnused(worker)) {
                return worker;
            }
        }
        return -1;
    }

    /** Another worker, on a quiet core if there is one; or -1. */
    int other(int except) {
        int chosen = -1;
        for (int worker = 0; worker < workers; worker++) {
            chosen = worker != except && (chosen < 0 || isQuiet(worker)) ? worker : chosen;
        }
        return chosen;
    }

    /** Ends the worker's turn. Returns whether doorbells on its core come fast enough to be worth collecting. */
    boolean endTurn(int worker, boolean oneSided) {
        boolean collect = oneSided || (ringer == worker && ringsThisTurn > 1);
        ringsThisTurn = 0;
        callersThisTurn = 0;
        burst = oneSided ? 0 : burst;
        return collect;
    }
}
