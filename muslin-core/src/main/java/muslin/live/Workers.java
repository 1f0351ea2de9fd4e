package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import muslin.abi.ShimProtocol;
import muslin.cluster.Cluster;
import muslin.transport.Dma;

/**
 * The threads that run the model, one at a time. Programs that poll leave no core free, so each core has its own
 * worker: a program that needs the fabric hands its core to that worker and gets it back when the work is done. A worker
 * that has a core to itself keeps the model and spins for a while, and doorbells then cost the programs a store.
 */
final class Workers {
    /** The programs' side of the model's input. */
    interface Input {
        /** Safe to call without owning the model. */
        boolean isWaiting();

        /** Returns whether there was any. */
        boolean serve();
    }

    /** An event this near is waited for by spinning. */
    private static final long SPIN_NS = 3_000;

    /** Packets on their way are never further apart than this, unless a link is slow. */
    private static final long IN_FLIGHT_NS = 1_000;

    private static final long SPIN_ALONE_NS = 20_000;

    /** A yield that returns this soon found nobody else who wanted the core. */
    private static final long UNCONTESTED_YIELD_NS = 1_200;

    /** How long a worker stays runnable after its last work, so that the next doorbell need not wake it. */
    private static final long LINGER_NS = 200_000;

    /** A yield can lose the core for a whole time slice, so it is no way to wait for an event nearer than this. */
    private static final long SLICE_NS = 5_000_000;

    private static final int PR_SET_TIMERSLACK = 29;

    private final Board board;
    private final WallPacer pacer;
    private final Dma dma;
    private final Input input;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final List<Worker> workers = new ArrayList<>();
    private volatile boolean stopping;

    Workers(Board board, Cluster cluster, Input input) {
        this.board = board;
        this.input = input;
        pacer = new WallPacer(cluster.engine());
        dma = cluster.dma();
    }

    void start() {
        BitSet allowed = allowedCpus();
        int count = Math.clamp(allowed.cardinality(), 1, ShimProtocol.MAX_WORKERS);
        for (int index = 0; index < count; index++) {
            workers.add(new Worker(index));
        }
        int next = 0;
        for (int cpu = allowed.nextSetBit(0); cpu >= 0; cpu = allowed.nextSetBit(cpu + 1)) {
            board.assign(cpu, next % count);
            workers.get(next++ % count).cpus.set(cpu);
        }
        for (Worker worker : workers) {
            worker.start();
        }
    }

    private static BitSet allowedCpus() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocate(ShimProtocol.MAX_CPUS / 8, 8);
            Libc.SCHED_GETAFFINITY.call(0, mask.byteSize(), mask.address());
            return BitSet.valueOf(mask.toArray(JAVA_LONG));
        }
    }

    /** Has the model's owner run the task. */
    void submit(Runnable task) {
        tasks.add(task);
        board.wake(board.workerOf((int) Libc.SCHED_GETCPU.call()));
    }

    /** Waits for the result, and throws what the task threw. */
    <T> T call(Supplier<T> task) {
        try {
            return CompletableFuture.supplyAsync(task, this::submit).join();
        } catch (CompletionException failed) {
            throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
        }
    }

    /** The calling thread owns the model afterwards. */
    void stop() throws InterruptedException {
        stopping = true;
        for (Worker worker : workers) {
            board.wake(worker.index);
        }
        for (Worker worker : workers) {
            worker.join();
        }
        runTasks();
    }

    private boolean runTasks() {
        boolean any = false;
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
            any = true;
        }
        return any;
    }

    private boolean hasInput() {
        return input.isWaiting() || !tasks.isEmpty() || stopping;
    }

    private final class Worker extends Thread {
        final int index;
        final BitSet cpus = new BitSet();
        private final Futex futex = new Futex();
        private long lastWorkNs = System.nanoTime() - LINGER_NS;
        private boolean alone;

        Worker(int index) {
            super("muslin-worker-" + index);
            this.index = index;
            setDaemon(true);
        }

        @Override
        public void run() {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment mask = arena.allocateFrom(JAVA_LONG, cpus.toLongArray());
                Libc.SCHED_SETAFFINITY.call(0, mask.byteSize(), mask.address());
            }
            Libc.PRCTL.call(PR_SET_TIMERSLACK, 1000);
            while (!stopping) {
                takeTurn();
            }
        }

        private void takeTurn() {
            // Whoever owned the model last keeps the time of its next event.
            long untilEventNs = Futex.FOREVER;
            if (board.tryOwn(index)) {
                do {
                    untilEventNs = runSlice();
                } while (untilEventNs < SPIN_NS && !stopping);
                board.disown();
                if (hasInput()) {
                    return;
                }
            }
            long nowNs = System.nanoTime();
            if (nowNs - lastWorkNs < LINGER_NS && untilEventNs > SLICE_NS) {
                Libc.SCHED_YIELD.call();
                alone = System.nanoTime() - nowNs < UNCONTESTED_YIELD_NS;
            } else {
                rest(untilEventNs);
            }
        }

        /** Returns for how long the model can be left alone. */
        private long runSlice() {
            long nowNs = System.nanoTime();
            long untilEventNs = pacer.advance(nowNs);
            if (untilEventNs > IN_FLIGHT_NS && !dma.isIdle()) {
                dma.flush();
                lastWorkNs = System.nanoTime();
                return 0;
            }
            boolean served = input.serve();
            if (runTasks() || served) {
                lastWorkNs = nowNs;
                return 0;
            }
            return alone && nowNs - lastWorkNs < SPIN_ALONE_NS ? 0 : untilEventNs;
        }

        private void rest(long timeoutNs) {
            board.setAsleep(index, true);
            // With an owner at work, waiting input is not this worker's business.
            if (!stopping && !(hasInput() && board.isFree())) {
                futex.await(board.futexOf(index), 1, timeoutNs);
            }
            board.setAsleep(index, false);
            alone = false;
        }
    }
}
