package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.function.BooleanSupplier;
import muslin.abi.ShimProtocol;

/** The page on which programs see who is running the model, and which worker to wake if nobody is. */
final class Board {
    private static final VarHandle INT = JAVA_INT.varHandle();
    private static final long OWNER_AT = ShimProtocol.BOARD.slot("owner").offset();
    private static final long STATES_AT = ShimProtocol.BOARD.slot("states").offset();
    private static final long KICKS_AT = ShimProtocol.BOARD.slot("kicks").offset();
    private static final long CPUS_AT = ShimProtocol.BOARD.slot("worker_of_cpu").offset();
    private static final long LINE_BYTES = ShimProtocol.LINE.bytes();

    private final MemorySegment memory;

    Board(MemorySegment memory) {
        this.memory = memory;
    }

    boolean isFree() {
        return (int) INT.getVolatile(memory, OWNER_AT) == 0;
    }

    /** Also true if the model has been passed to the worker. */
    boolean tryOwn(int worker) {
        return isOwner(worker) || (isFree() && INT.compareAndSet(memory, OWNER_AT, 0, worker + 1));
    }

    boolean isOwner(int worker) {
        return (int) INT.getVolatile(memory, OWNER_AT) == worker + 1;
    }

    void passTo(int worker) {
        INT.setVolatile(memory, OWNER_AT, worker + 1);
        wake(worker);
    }

    /** With nobody who seems to be at work or about to be, the next doorbell waits, and so finds the fabric gone. */
    void abandon() {
        disown();
        for (int worker = 0; worker < ShimProtocol.MAX_WORKERS; worker++) {
            INT.setVolatile(memory, STATES_AT + worker * LINE_BYTES, ShimProtocol.ASLEEP);
        }
    }

    void disown() {
        INT.setVolatile(memory, OWNER_AT, 0);
    }

    void assign(int cpu, int worker) {
        memory.set(JAVA_BYTE, CPUS_AT + cpu, (byte) worker);
    }

    int workerOf(int cpu) {
        return memory.get(JAVA_BYTE, CPUS_AT + Math.floorMod(cpu, ShimProtocol.MAX_CPUS));
    }

    /** Sleeps until the worker is woken, unless {@code hasWork} holds once programs can see that it needs waking. */
    void sleep(int worker, Futex futex, long timeoutNs, boolean dozing, BooleanSupplier hasWork) {
        long line = worker * LINE_BYTES;
        int kicks = (int) INT.getVolatile(memory, KICKS_AT + line);
        INT.setVolatile(memory, STATES_AT + line, dozing ? ShimProtocol.DOZING : ShimProtocol.ASLEEP);
        if (!hasWork.getAsBoolean()) {
            futex.await(memory.address() + KICKS_AT + line, kicks, timeoutNs);
        }
        INT.setVolatile(memory, STATES_AT + line, ShimProtocol.AWAKE);
    }

    /** Gives the core back to the program that it was taken from, without going to sleep. */
    void yieldCore(int worker, BooleanSupplier hasWork) {
        INT.setVolatile(memory, STATES_AT + worker * LINE_BYTES, ShimProtocol.YIELDED);
        if (!hasWork.getAsBoolean()) {
            Libc.SCHED_YIELD.call();
        }
        INT.setVolatile(memory, STATES_AT + worker * LINE_BYTES, ShimProtocol.AWAKE);
    }

    void wake(int worker) {
        long at = KICKS_AT + worker * LINE_BYTES;
        int _ = (int) INT.getAndAdd(memory, at, 1);
        Futex.wake(memory.address() + at);
    }
}
