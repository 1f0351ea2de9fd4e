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
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import muslin.abi.ShimProtocol;
import muslin.cluster.Cluster;
import muslin.transport.Dma;

/**
 * The threads that run the model, one at a time. Programs that poll leave no core free, so each core has its own
 * worker: a program that needs the fabric wakes that worker, and gets its core back when the work is done. When calls
 * come thick and fast, a worker on an unused core takes over and spins; if there is none, the worker dozes, and
 * doorbells collect until the program starts to poll. Yielding is tried where it is cheaper, but nothing relies on it: it
 * has no effect between processes of different sessions or cgroups.
 */
final class Workers {
    /** The programs' side of the model's input. */
    interface Input {
        /** Safe to call without owning the model. */
        boolean isWaiting();

        void serve(CoreUse use);

        void findPollers(CoreUse use);

        /** Wakes the programs that sleep until they have been served. Safe without owning the model, too. */
        void wakeCallers(boolean pollersToo);
    }

    /** An event this near is waited for by spinning. */
    private static final long SPIN_NS = 3_000;

    /** Packets on their way are never further apart than this, unless a link is slow. */
    private static final long IN_FLIGHT_NS = 1_000;

    /** A woken program may take the worker's core, so it is woken when the work is done, or else after this long. */
    private static final long WAKE_AFTER_NS = 20_000;

    /** The longest that a doorbell waits for a dozing worker. */
    private static final long DOZE_NS = 50_000;

    /** A yield can lose the core for a whole time slice, so it is no way to wait for an event nearer than this. */
    private static final long SLICE_NS = 5_000_000;

    private static final int PR_SET_TIMERSLACK = 29;

    private final Board board;
    private final WallPacer pacer;
    private final Dma dma;
    private final Input input;
    private final CoreUse use;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final List<Worker> workers = new ArrayList<>();
    private final CopyPipeline crew = new CopyPipeline(this::wakeHelper);
    private volatile boolean stopping;

    Workers(Board board, Cluster cluster, Input input) {
        this.board = board;
        this.input = input;
        pacer = new WallPacer(cluster.engine());
        dma = cluster.dma();
        dma.employ(crew);
        BitSet allowed = allowedCpus();
        int count = Math.clamp(allowed.cardinality(), 1, ShimProtocol.MAX_WORKERS);
        use = new CoreUse(board, count);
        for (int index = 0; index < count; index++) {
            workers.add(new Worker(index));
        }
        int next = 0;
        for (int cpu = allowed.nextSetBit(0); cpu >= 0; cpu = allowed.nextSetBit(cpu + 1)) {
            board.assign(cpu, next % count);
            workers.get(next++ % count).cpus.set(cpu);
        }
    }

    void start() {
        for (Worker worker : workers) {
            worker.start();
        }
    }

    void setBrakes(List<BooleanSupplier> brakes) {
        pacer.brakes = brakes;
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

    /** The doorbell of a thread in this process. As a program's does, it costs no system call while a worker is at work. */
    void ring(Runnable doorbell) {
        int cpu = (int) Libc.SCHED_GETCPU.call();
        tasks.add(() -> {
            use.called(cpu, 1);
            doorbell.run();
        });
        if (board.isFree()) {
            board.wake(board.workerOf(cpu));
        }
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
        board.abandon();
        runTasks();
    }

    private void runTasks() {
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
        }
    }

    private boolean hasInput() {
        return input.isWaiting() || !tasks.isEmpty();
    }

    /** One helper is enough, since writes must take turns anyway. */
    private void wakeHelper() {
        int helper = use.other(Thread.currentThread() instanceof Worker owner ? owner.index : -1);
        if (helper >= 0) {
            board.wake(helper);
        }
    }

    private final class Worker extends Thread {
        final int index;
        final BitSet cpus = new BitSet();
        private final Futex futex = new Futex();
        private final BooleanSupplier hasWork = this::hasWork;
        private long lastWakeNs;
        private boolean dozes;
        private boolean expectsCall;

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
                crew.help();
                dozes = false;
                expectsCall = false;
                // Whoever owned the model last keeps the time of its next event.
                long untilEventNs = board.tryOwn(index) ? takeTurn() : Futex.FOREVER;
                if (expectsCall && !dozes && untilEventNs > SLICE_NS) {
                    board.yieldCore(index, hasWork);
                } else {
                    board.sleep(index, futex, dozes ? Math.min(DOZE_NS, untilEventNs) : untilEventNs, dozes, hasWork);
                }
            }
        }

        private long takeTurn() {
            lastWakeNs = System.nanoTime();
            long untilEventNs;
            do {
                untilEventNs = runSlice();
            } while (!stopping && (untilEventNs < SPIN_NS || use.shouldSpin(index)));
            boolean oneSided = use.isOneSided(index);
            int relief = -1;
            if (oneSided) {
                input.findPollers(use);
                relief = use.relief();
            }
            expectsCall = use.wasBusyWith(index) && relief < 0;
            dozes = use.endTurn(index, oneSided) && relief < 0;
            if (relief < 0) {
                board.disown();
            } else {
                use.worked(System.nanoTime());
                board.passTo(relief);
            }
            return untilEventNs;
        }

        /** Returns for how long the model can be left alone. */
        private long runSlice() {
            long nowNs = System.nanoTime();
            use.setTime(nowNs);
            long untilEventNs = pacer.advance(nowNs);
            if (untilEventNs > IN_FLIGHT_NS && !dma.isIdle()) {
                crew.expectNoMore();
                dma.flush();
                if (use.isQuiet(index)) {
                    input.findPollers(use);
                }
                use.worked(System.nanoTime());
                return 0;
            }
            if (hasInput()) {
                input.serve(use);
                runTasks();
                untilEventNs = 0;
            }
            if (nowNs - lastWakeNs > WAKE_AFTER_NS) {
                lastWakeNs = nowNs;
                input.wakeCallers(false);
            }
            return untilEventNs;
        }

        /** Runs once programs see this worker as resting, since one that it wakes may take its core at once. */
        private boolean hasWork() {
            input.wakeCallers(true);
            // With an owner at work, waiting input is not this worker's business.
            return stopping || board.isOwner(index) || crew.wantsHelp() || (!dozes && hasInput() && board.isFree());
        }
    }
}
