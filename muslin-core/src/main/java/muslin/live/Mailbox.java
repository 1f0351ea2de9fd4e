package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import muslin.abi.ShimProtocol;
import muslin.abi.Struct;
import muslin.abi.StructValue;
import muslin.transport.QueuePair;
import org.jspecify.annotations.Nullable;

/** The fabric's side of one process's mailbox. The process may write anything to it at any time. */
final class Mailbox {
    static final int BYTES = ShimProtocol.MAILBOX.bytes();

    private static final Struct LAYOUT = ShimProtocol.MAILBOX;
    private static final VarHandle INT = JAVA_INT.varHandle();
    private static final VarHandle LONG = JAVA_LONG.varHandle();
    private static final long RUNG_AT = at("rung");
    private static final long GUARD_AT = at("guard");
    private static final long ASKED_AT = at("asked");
    private static final long OPERATION_AT = at("operation");
    private static final long FD_AT = at("fd");
    private static final long CPU_AT = at("cpu");
    private static final long RINGS_AT = at("rings");
    private static final long POLLER_AT = at("poller_cpu");
    private static final long ADDRESS_AT = at("address");
    private static final long LENGTH_AT = at("length");
    private static final long FLAGS_AT = at("flags");
    private static final long ANSWERED_AT = at("answered");
    private static final long SLEEPS_AT = at("caller_sleeps");
    private static final long NAPS_AT = at("poller_naps");
    private static final long RESULT_AT = at("result");
    private static final long STORE_AT = at("store_fd_at");
    private static final long GIVEN_AT = at("given");
    private static final long DRAINS_AT = at("drain_fds");
    private static final long PAGES_FROM_AT = at("pages.from");
    private static final long PAGES_BYTES_AT = at("pages.bytes");
    private static final long PAGES_MOVE_AT = at("pages.move");

    private static final long PARCEL_AT = at("parcel");
    private static final long BELLS_AT = at("bells");
    private static final long GATES_AT = at("gates");
    private static final int WORDS_PER_GROUP = ShimProtocol.GATES / 64 / 64;

    private final MemorySegment memory;
    private final @Nullable QueuePair[][] gated = new QueuePair[64][];
    private volatile int answered;
    private int asked;
    private int drains;
    private int rings;

    Mailbox(MemorySegment memory) {
        this.memory = memory;
    }

    private static long at(String member) {
        return LAYOUT.slot(member).offset();
    }

    boolean isWaiting() {
        return (long) LONG.getVolatile(memory, RUNG_AT) != 0 || (int) INT.getVolatile(memory, ASKED_AT) != answered;
    }

    void ringDoorbells() {
        for (long groups = (long) LONG.getAndSet(memory, RUNG_AT, 0L); groups != 0; groups &= groups - 1) {
            int group = Long.numberOfTrailingZeros(groups);
            @Nullable QueuePair[] queuePairs = gated[group];
            for (int word = 0; queuePairs != null && word < WORDS_PER_GROUP; word++) {
                long wordAt = BELLS_AT + 8L * (group * WORDS_PER_GROUP + word);
                long bells =
                        (long) LONG.getVolatile(memory, wordAt) == 0 ? 0 : (long) LONG.getAndSet(memory, wordAt, 0L);
                for (; bells != 0; bells &= bells - 1) {
                    QueuePair qp = queuePairs[word * 64 + Long.numberOfTrailingZeros(bells)];
                    if (qp != null) {
                        qp.doorbell();
                    }
                }
            }
        }
    }

    /** False if another QP has the gate that the key leads to. */
    boolean openGate(int key, QueuePair qp) {
        return setGate(key, qp);
    }

    void closeGate(int key) {
        setGate(key, null);
    }

    private boolean setGate(int key, @Nullable QueuePair qp) {
        int gate = (key >>> ShimProtocol.GATE_SHIFT) % ShimProtocol.GATES;
        int groupSize = WORDS_PER_GROUP * 64;
        @Nullable QueuePair[] group = gated[gate / groupSize];
        if (group == null) {
            group = gated[gate / groupSize] = new QueuePair[groupSize];
        }
        if (qp != null && group[gate % groupSize] != null) {
            return false;
        }
        group[gate % groupSize] = qp;
        INT.setVolatile(memory, GATES_AT + 4L * gate, qp == null ? 0 : key);
        return true;
    }

    /** Whether a call waits. If so, {@link #answer} must follow. */
    boolean takeCall() {
        asked = (int) INT.getAcquire(memory, ASKED_AT);
        if (asked == answered) {
            return false;
        }
        memory.set(JAVA_INT, GIVEN_AT, 0);
        memory.set(JAVA_INT, PAGES_MOVE_AT, ShimProtocol.PAGES_STAY);

        drains = 0;
        return true;
    }

    long guard() {
        return memory.get(JAVA_LONG, GUARD_AT);
    }

    int operation() {
        return memory.get(JAVA_INT, OPERATION_AT);
    }

    int fd() {
        return memory.get(JAVA_INT, FD_AT);
    }

    long address() {
        return memory.get(JAVA_LONG, ADDRESS_AT);
    }

    long length() {
        return memory.get(JAVA_LONG, LENGTH_AT);
    }

    int flags() {
        return (int) memory.get(JAVA_LONG, FLAGS_AT);
    }

    /** Fills the array if the call is a write that has brought just these bytes with it. */
    boolean takeParcel(long address, byte[] into) {
        boolean brought = holdsParcel()
                && address == address()
                && into.length == length()
                && into.length <= ShimProtocol.PARCEL_BYTES;
        if (brought) {
            MemorySegment.copy(memory, JAVA_BYTE, PARCEL_AT, into, 0, into.length);
        }
        return brought;
    }

    void announce(StructValue file, long storeAt) {
        MemorySegment.copy(file.bytes(), 0, memory, JAVA_BYTE, GIVEN_AT, file.bytes().length);
        memory.set(JAVA_LONG, STORE_AT, storeAt);
    }

    void orderPages(int move, long address, long bytes) {
        memory.set(JAVA_INT, PAGES_MOVE_AT, move);
        memory.set(JAVA_LONG, PAGES_FROM_AT, address);
        memory.set(JAVA_LONG, PAGES_BYTES_AT, bytes);
    }

    boolean addDrain(int fd) {
        if (drains == ShimProtocol.MAX_DRAINS) {
            return false;
        }
        memory.set(JAVA_INT, DRAINS_AT + 4L * drains++, fd);
        return true;
    }

    void answer(long result) {
        addDrain(-1);
        memory.set(JAVA_LONG, RESULT_AT, result);
        answered = asked;
        INT.setVolatile(memory, ANSWERED_AT, asked);
    }

    /** Whether the latest call is the write of a single MAD. */
    boolean holdsParcel() {
        return operation() == ShimProtocol.OP_WRITE && flags() == ShimProtocol.BY_PARCEL;
    }

    /** How many doorbells have rung since the last look. */
    int takeRings() {
        int before = rings;
        rings = memory.get(JAVA_INT, RINGS_AT);
        return Math.clamp(rings - before, 0, ShimProtocol.GATES);
    }

    /** Where the process has polled since the last look, or -1. */
    int takePollerCpu() {
        return (int) INT.getAndSet(memory, POLLER_AT, 0) - 1;
    }

    int cpu() {
        return memory.get(JAVA_INT, CPU_AT);
    }

    /** Like {@link #isWaiting}, this is safe without owning the model. */
    void wakeCallers(boolean pollersToo) {
        wake(SLEEPS_AT);
        if (pollersToo) {
            wake(NAPS_AT);
        }
    }

    private void wake(long futexAt) {
        if ((int) INT.getVolatile(memory, futexAt) != 0) {
            INT.setVolatile(memory, futexAt, 0);
            Futex.wake(memory.address() + futexAt);
        }
    }
}
