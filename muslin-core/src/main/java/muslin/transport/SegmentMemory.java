package muslin.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Host memory inside this process. Each segment has a window of addresses, and the first window starts at 0. A
 * segment's arena may be closed at any moment, which is like unmapping it.
 */
public final class SegmentMemory implements HostMemory {
    private static final int WINDOW_BITS = 40;
    private static final long OFFSET_MASK = (1L << WINDOW_BITS) - 1;

    private final BitSet mapped = new BitSet();

    /** The model's owner changes it, and a helper may be copying meanwhile. */
    private volatile MemorySegment[] windows = {};

    public SegmentMemory(MemorySegment first) {
        map(0, first);
    }

    /** An address at which a segment of this size can be mapped. It does not depend on where the segment lies. */
    public long vacancy(long bytes) throws VerbsException {
        VerbsException.require(bytes <= OFFSET_MASK, "a segment must be smaller than 1 TiB");
        return (long) mapped.nextClearBit(0) << WINDOW_BITS;
    }

    public void map(long address, MemorySegment segment) {
        int window = (int) (address >>> WINDOW_BITS);
        MemorySegment[] all = windows;
        if (window >= all.length) {
            all = Arrays.copyOf(all, 2 * window + 1);
            Arrays.fill(all, windows.length, all.length, MemorySegment.NULL);
        }
        all[window] = segment;
        windows = all;
        mapped.set(window);
    }

    public void unmap(long address) {
        map(address, MemorySegment.NULL);
        mapped.clear((int) (address >>> WINDOW_BITS));
    }

    @Override
    public boolean read(long address, byte[] into, int at, int length) {
        try {
            MemorySegment.copy(segmentAt(address), JAVA_BYTE, address & OFFSET_MASK, into, at, length);
            return true;
        } catch (IndexOutOfBoundsException | IllegalStateException | WrongThreadException unreachable) {
            return false;
        }
    }

    @Override
    public boolean write(long address, byte[] from, int at, int length) {
        try {
            MemorySegment.copy(from, at, segmentAt(address), JAVA_BYTE, address & OFFSET_MASK, length);
            return true;
        } catch (IndexOutOfBoundsException | IllegalStateException | WrongThreadException unreachable) {
            return false;
        }
    }

    @Override
    public int gather(Ranges ranges, int first, MemorySegment staging) {
        for (int i = first; i < ranges.size(); i++) {
            long address = ranges.address(i);
            if (!copy(segmentAt(address), address & OFFSET_MASK, staging, ranges.stagedAt(i), ranges.length(i))) {
                return i;
            }
        }
        return ranges.size();
    }

    @Override
    public int scatter(Ranges ranges, int first, MemorySegment staging) {
        for (int i = first; i < ranges.size(); i++) {
            long address = ranges.address(i);
            if (!copy(staging, ranges.stagedAt(i), segmentAt(address), address & OFFSET_MASK, ranges.length(i))) {
                return i;
            }
            VarHandle.storeStoreFence();
        }
        return ranges.size();
    }

    private static boolean copy(MemorySegment source, long from, MemorySegment target, long to, int length) {
        try {
            MemorySegment.copy(source, from, target, to, length);
            return true;
        } catch (IndexOutOfBoundsException | IllegalStateException | WrongThreadException unreachable) {
            return false;
        }
    }

    @Override
    public boolean isAlive() {
        return windows[0].scope().isAlive();
    }

    @Override
    public boolean isMapped(long address, long length, boolean writable) {
        MemorySegment segment = segmentAt(address);
        return segment.scope().isAlive()
                && (address & OFFSET_MASK) <= segment.byteSize() - length
                && !(writable && segment.isReadOnly());
    }

    private MemorySegment segmentAt(long address) {
        MemorySegment[] all = windows;
        long window = address >>> WINDOW_BITS;
        return window < all.length ? all[(int) window] : MemorySegment.NULL;
    }
}
