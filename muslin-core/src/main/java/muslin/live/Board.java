package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import muslin.abi.ShimProtocol;

/** The page on which programs see who is running the model, and which worker to wake if nobody is. */
final class Board {
    private static final VarHandle INT = JAVA_INT.varHandle();
    private static final long OWNER_AT = ShimProtocol.BOARD.slot("owner").offset();
    private static final long WORKERS_AT = ShimProtocol.BOARD.slot("workers").offset();
    private static final long CPUS_AT = ShimProtocol.BOARD.slot("worker_of_cpu").offset();
    private static final long WORKER_BYTES = ShimProtocol.WORKER.bytes();

    private final MemorySegment memory;

    Board(MemorySegment memory) {
        this.memory = memory;
    }

    boolean isFree() {
        return (int) INT.getVolatile(memory, OWNER_AT) == 0;
    }

    boolean tryOwn(int worker) {
        return isFree() && INT.compareAndSet(memory, OWNER_AT, 0, worker + 1);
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

    void setAsleep(int worker, boolean asleep) {
        INT.setVolatile(memory, WORKERS_AT + worker * WORKER_BYTES, asleep ? 1 : 0);
    }

    long futexOf(int worker) {
        return memory.address() + WORKERS_AT + worker * WORKER_BYTES;
    }

    void wake(int worker) {
        setAsleep(worker, false);
        Futex.wake(futexOf(worker));
    }
}
