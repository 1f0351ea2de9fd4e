package muslin.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import muslin.abi.Rxe;
import muslin.abi.StructValue;
import org.jspecify.annotations.Nullable;

/**
 * One of the rxe provider's rings in shared memory. The program may scribble on all of it, so the geometry is kept here
 * and every index that is read is masked.
 */
final class Ring {
    static final int HEADER_BYTES = Rxe.RING.bytes();
    static final int PAGE_BYTES = 4096;

    private static final VarHandle INT = JAVA_INT.varHandle();
    private static final VarHandle LONG = JAVA_LONG.varHandle();
    private static final long SLOT_SHIFT_AT = Rxe.RING.slot("log2_elem_size").offset();
    private static final long MASK_AT = Rxe.RING.slot("index_mask").offset();
    private static final long PRODUCER_AT = Rxe.RING.slot("producer_index").offset();
    private static final long CONSUMER_AT = Rxe.RING.slot("consumer_index").offset();

    // In the header's padding: what Wreck needs to know of a ring when the fabric's own memory is gone.
    private static final long MARK_AT = Rxe.RING.slot("pad_1").offset();
    private static final long QPN_AT = MARK_AT + 4;
    private static final long ID_AT = MARK_AT + 8;
    private static final long COMPLETIONS_AT = MARK_AT + 12;
    private static final int MARK = 0x6D75_736C;

    final long offset;

    /** Stays the same when the ring is resized. */
    final int id;

    final int slotShift;
    private final MemorySegment memory;
    private final int mask;

    private Ring(MemorySegment area, long offset, int id, int slotShift, int mask) {
        this.offset = offset;
        this.id = id;
        this.slotShift = slotShift;
        this.mask = mask;
        memory = area.asSlice(offset, bytes(slotShift, mask));
    }

    static long bytes(int slotShift, int mask) {
        return Math.ceilDiv(HEADER_BYTES + ((mask + 1L) << slotShift), PAGE_BYTES) * PAGE_BYTES;
    }

    static Ring format(MemorySegment area, long offset, int id, int slotShift, int mask) {
        var ring = new Ring(area, offset, id, slotShift, mask);
        ring.memory.set(JAVA_INT, ID_AT, id);
        ring.memory.set(JAVA_INT, SLOT_SHIFT_AT, slotShift);
        ring.memory.set(JAVA_INT, MASK_AT, mask);
        ring.memory.set(JAVA_INT, MARK_AT, MARK);
        return ring;
    }

    /** The ring that starts at the offset, or null if none does. */
    static @Nullable Ring find(MemorySegment area, long offset) {

        int slotShift = area.get(JAVA_INT, offset + SLOT_SHIFT_AT);
        int mask = area.get(JAVA_INT, offset + MASK_AT);
        boolean plausible = area.get(JAVA_INT, offset + MARK_AT) == MARK
                && slotShift >= 6
                && slotShift <= 12
                && mask > 0
                && offset + bytes(slotShift, mask) <= area.byteSize();
        return plausible ? new Ring(area, offset, area.get(JAVA_INT, offset + ID_AT), slotShift, mask) : null;
    }

    /** Marks a ring of requests with its QP and the ring that its completions go to. */
    void label(int qpn, Ring completions) {
        memory.set(JAVA_INT, QPN_AT, qpn);
        memory.set(JAVA_INT, COMPLETIONS_AT, completions.id);
    }

    int labelledQpn() {
        return memory.get(JAVA_INT, QPN_AT);
    }

    int labelledCompletions() {
        return memory.get(JAVA_INT, COMPLETIONS_AT);
    }

    /** Fills an empty ring with this one's entries; false if they do not fit. */
    boolean copyTo(Ring other) {
        int first = consumer();
        int count = distance(first, producer());
        if (count > other.capacity()) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            MemorySegment.copy(memory, slotAt((first + i) & mask), other.memory, other.slotAt(i), 1L << slotShift);
        }
        other.publishProducer(count, producerSerial());
        return true;
    }

    /** Tells the program where to map the ring. */
    StructValue describe(StructValue reply, String prefix) {
        return reply.set(prefix + "offset", offset).set(prefix + "size", bytes());
    }

    long bytes() {
        return memory.byteSize();
    }

    /** One slot always stays empty. */
    int capacity() {
        return mask;
    }

    int next(int index) {
        return (index + 1) & mask;
    }

    int distance(int from, int to) {
        return (to - from) & mask;
    }

    int producer() {
        return (int) INT.getAcquire(memory, PRODUCER_AT) & mask;
    }

    int consumer() {
        return (int) INT.getAcquire(memory, CONSUMER_AT) & mask;
    }

    /** How many completions the ring has ever taken. */
    int producerSerial() {
        return memory.get(JAVA_INT, PRODUCER_AT + Integer.BYTES);
    }

    /** The serial of the completion that the request last released was to get, or 0. */
    int consumerSerial() {
        return memory.get(JAVA_INT, CONSUMER_AT + Integer.BYTES);
    }

    void publishProducer(int index, int serial) {
        publish(PRODUCER_AT, index, serial);
    }

    void publishConsumer(int index, int serial) {
        publish(CONSUMER_AT, index, serial);
    }

    /** The serial lies in the padding behind the index. With one store for both, a kill cannot come between them. */
    private void publish(long at, int index, int serial) {
        LONG.setRelease(memory, at, (long) serial << Integer.SIZE | index);
    }

    void read(int index, int from, byte[] into, int at, int bytes) {
        MemorySegment.copy(memory, JAVA_BYTE, slotAt(index) + from, into, at, bytes);
    }

    void write(int index, byte[] entry) {
        MemorySegment.copy(entry, 0, memory, JAVA_BYTE, slotAt(index), entry.length);
    }

    private long slotAt(int index) {
        return HEADER_BYTES + ((long) index << slotShift);
    }
}
