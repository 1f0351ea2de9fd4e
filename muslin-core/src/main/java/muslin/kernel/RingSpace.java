package muslin.kernel;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import muslin.abi.Errno;

/** Places a context's rings in the memory behind its descriptor. The first page holds the end of the part in use. */
final class RingSpace {
    /** Tells the program where a ring is. */
    interface Announcer {
        void announce(Ring ring) throws KernelException;
    }

    /** Only the pages in use take memory. */
    static final long BYTES = 16L << 30;

    private static final int SMALLEST_SLOT = 64;

    private final Machine.Area area;
    private final Map<Long, ArrayDeque<Long>> freeOffsetsBySize = new HashMap<>();
    private long end = Ring.PAGE_BYTES;
    private int lastId;
    private boolean abandoned;

    RingSpace(Machine.Area area) {
        this.area = area;
    }

    static long usedBytes(MemorySegment area) {
        long word = area.get(JAVA_LONG, 0);
        return word == sealed((int) word) ? Math.min((long) (int) word * Ring.PAGE_BYTES, area.byteSize()) : 0;
    }

    /** Reading an unused page would bring it in, so a count that the program has scribbled on must not be believed. */
    private static long sealed(int pages) {
        return (pages * 0x9E37_79B9L) << Integer.SIZE | pages;
    }

    Ring allocate(int entries, int entryBytes) throws KernelException {
        return allocate(++lastId, entries, 32 - Integer.numberOfLeadingZeros(Math.max(SMALLEST_SLOT, entryBytes) - 1));
    }

    /** Moves a ring's entries to one of another size, unless they do not fit or the program cannot be told. */
    Ring resize(Ring ring, int entries, Announcer announcer) throws KernelException {
        Ring resized = allocate(ring.id, entries, ring.slotShift);
        try {
            KernelException.require(ring.copyTo(resized), Errno.EINVAL, "the queue holds more than that");
            announcer.announce(resized);
        } catch (KernelException refusal) {
            free(resized);
            throw refusal;
        }
        free(ring);
        return resized;
    }

    private Ring allocate(int id, int entries, int slotShift) throws KernelException {
        int mask = -1 >>> Integer.numberOfLeadingZeros(Math.max(1, entries));
        long bytes = Ring.bytes(slotShift, mask);
        Long offset = freeOffsets(bytes).poll();
        if (offset == null) {
            KernelException.require(end + bytes <= BYTES, Errno.ENOMEM, "the context's queues take too much memory");
            offset = end;
            end += bytes;
            area.memory().set(JAVA_LONG, 0, sealed((int) (end / Ring.PAGE_BYTES)));
        }
        return Ring.format(area.memory(), offset, id, slotShift, mask);
    }

    void free(Ring ring) {
        if (!abandoned) {
            area.discard(ring.offset, ring.bytes());
            freeOffsets(ring.bytes()).add(ring.offset);
        }
    }

    /** From now on rings stay as they are: a program that outlives its context may still poll its last completions. */
    void abandon() {
        abandoned = true;
    }

    private ArrayDeque<Long> freeOffsets(long bytes) {
        return freeOffsetsBySize.computeIfAbsent(bytes, _ -> new ArrayDeque<>());
    }
}
