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
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import muslin.abi.ShimProtocol;
import muslin.cluster.Cluster;
import muslin.transport.Dma;
import org.jspecify.annotations.Nullable;

/**
 * The threads that run the model, one at a time. Programs that poll leave no core free, so each core has its own
 * worker: a program that needs the fabric wakes that worker, and gets its core back when the work is done. When calls
 * come thick and fast and some core makes none, that core's worker takes over and spins, and a doorbell then costs a
 * store. Nothing relies on yielding, which has no effect between processes of different sessions or cgroups.
 */
final class Workers {
    /** The programs' side of the model's input. */
    interface Input {
        /** Safe to call without owning the model. */
        boolean isWaiting();

        /** Tells of each program served which core it called from. */
        void serve(IntConsumer callersCpus);

        /** Wakes the programs that sleep until they have been served. Safe without owning the model, too. */
        void wakeCallers();
    }

    /** An event this near is waited for by spinning. */
    private static final long SPIN_NS = 3_000;

    /** Packets on their way are never further apart than this, unless a link is slow. */
    private static final long IN_FLIGHT_NS = 1_000;

    /** How long a worker on a quiet core spins for more work, and the longest gap within a burst of calls. */
    private static final long SPIN_ALONE_NS = 100_000;

    /** A core is quiet if this many calls in a row have come from others. */
    private static final int BURST_CALLS = 8;

    /** Moving the model to another core's cache costs more than waiting this long for a peer's prompt reply. */
    private static final long AWAIT_REPLY_NS = 1_500;

    /** A woken program may take the worker's core, so it is woken when the work is done, or else after this long. */
    private static final long WAKE_AFTER_NS = 20_000;

    private static final int PR_SET_TIMERSLACK = 29;

    private final Board board;
    private final WallPacer pacer;
    private final Dma dma;
    private final Input input;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final List<Worker> workers = new ArrayList<>();
    private final CopyPipeline crew = new CopyPipeline(this::wakeHelper);
    private final IntConsumer onCall = this::noteCall;
    private volatile boolean stopping;

    // These belong to the model's owner.
    private long nowNs = System.nanoTime();
    private long lastWorkNs = nowNs;
    private long lastCallNs = nowNs;
    private long lastWakeNs = nowNs;
    private boolean relieving;
    private long calls;
    private int burst;

    Workers(Board board, Cluster cluster, Input input) {
        this.board = board;
        this.input = input;
        pacer = new WallPacer(cluster.engine());
        dma = cluster.dma();
        dma.employ(crew);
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

    private void noteCall(int cpu) {
        burst = nowNs - lastCallNs < SPIN_ALONE_NS ? burst + 1 : 0;
        lastCallNs = nowNs;
        lastWorkNs = nowNs;
        workers.get(board.workerOf(cpu)).lastOwnCall = ++calls;
    }

    /** Returns for how long the model can be left alone. */
    private long runSlice() {
        nowNs = System.nanoTime();
        long untilEventNs = pacer.advance(nowNs);
        if (untilEventNs > IN_FLIGHT_NS && !dma.isIdle()) {
            dma.flush();
            lastWorkNs = System.nanoTime();
            return 0;
        }
        if (hasInput()) {
            input.serve(onCall);
            runTasks();
            untilEventNs = 0;
        }
        if (nowNs - lastWakeNs > WAKE_AFTER_NS) {
            lastWakeNs = nowNs;
            input.wakeCallers();
        }
        return untilEventNs;
    }

    /** One helper is enough, since writes must take turns anyway. */
    private void wakeHelper() {
        Worker helper = null;
        for (int i = 0; i < workers.size(); i++) {
            Worker worker = workers.get(i);
            if (!worker.equals(Thread.currentThread()) && (helper == null || worker.isQuiet())) {
                helper = worker;
            }
        }
        if (helper != null) {
            board.wake(helper.index);
        }
    }

    /** The worker that should take over a burst of calls, if any. */
    private @Nullable Worker relief() {
        for (int i = 0; burst >= BURST_CALLS && i < workers.size(); i++) {
            if (workers.get(i).isQuiet()) {
                burst = 0;
                relieving = true;
                return workers.get(i);
            }
        }
        return null;
    }

    private final class Worker extends Thread {
        final int index;
        final BitSet cpus = new BitSet();
        private final Futex futex = new Futex();
        private final BooleanSupplier hasWork = this::hasWork;
        private long lastOwnCall;

        Worker(int index) {
            super("muslin-worker-" + index);
            this.index = index;
            setDaemon(true);
        }

        boolean isQuiet() {
            return calls - lastOwnCall >= BURST_CALLS;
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
                // Whoever owned the model last keeps the time of its next event.
                board.sleep(index, futex, board.tryOwn(index) ? work() : Futex.FOREVER, hasWork);
            }
        }

        private long work() {
            lastWakeNs = System.nanoTime();
            lastWorkNs = relieving ? lastWakeNs : lastWorkNs;
            relieving = false;
            long untilEventNs;
            do {
                untilEventNs = runSlice();
            } while (!stopping && (untilEventNs < SPIN_NS || nowNs - lastWorkNs < patienceNs()));
            Worker relief = isQuiet() ? null : relief();
            if (relief == null) {
                board.disown();
            } else {
                board.passTo(relief.index);
            }
            input.wakeCallers();
            return untilEventNs;
        }

        /** How long to spin for more work after the last. */
        private long patienceNs() {
            if (isQuiet()) {
                return SPIN_ALONE_NS;
            }
            return lastOwnCall == calls && lastWorkNs != lastCallNs ? AWAIT_REPLY_NS : 0;
        }

        /** With an owner at work, waiting input is not this worker's business. */
        private boolean hasWork() {
            return stopping || board.isOwner(index) || crew.wantsHelp() || (hasInput() && board.isFree());
        }
    }
}
