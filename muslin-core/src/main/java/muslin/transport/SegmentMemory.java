package muslin.transport;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Host memory inside this process. Each segment has a window of addresses, and the first window starts at 0. A
 * segment's arena may be closed at any moment, which is like unmapping it.
 */
public final class SegmentMemory implements HostMemory {
    private static final int WINDOW_BITS = 40;
    private static final long OFFSET_MASK = (1L << WINDOW_BITS) - 1;

    private static final Window NOTHING = new Window(0, MemorySegment.NULL);

    private final BitSet mapped = new BitSet();

    /** The model's owner changes it, and a helper may be copying meanwhile. */
    private volatile Window[] windows = {};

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
        Window[] all = windows;
        if (window >= all.length) {
            all = Arrays.copyOf(all, 2 * window + 1);
            Arrays.fill(all, windows.length, all.length, NOTHING);
        }
        all[window] = new Window(address, segment);
        windows = all;
        mapped.set(window);
    }

    public void unmap(long address) {
        map(address, MemorySegment.NULL);
        mapped.clear((int) (address >>> WINDOW_BITS));
    }

    @Override
    public boolean read(long address, byte[] into, int at, int length) {
        return windowAt(address).read(address, into, at, length);
    }

    @Override
    public boolean write(long address, byte[] from, int at, int length) {
        return windowAt(address).write(address, from, at, length);
    }

    @Override
    public int move(Ranges ranges, int first, MemorySegment staging, boolean writing) {
        int next = first;
        while (next < ranges.size() && windowAt(ranges.address(next)).move(ranges, next, staging, writing)) {
            next++;
        }
        return next;
    }

    @Override
    public @Nullable Window window(long address, long length) {
        Window window = windowAt(address);
        return window.holds(address, length) ? window : null;
    }

    @Override
    public boolean isAlive() {
        return windows[0].bytes().scope().isAlive();
    }

    @Override
    public boolean isMapped(long address, long length, boolean writable) {
        MemorySegment segment = windowAt(address).bytes();
        return segment.scope().isAlive()
                && (address & OFFSET_MASK) <= segment.byteSize() - length
                && !(writable && segment.isReadOnly());
    }

    private Window windowAt(long address) {
        Window[] all = windows;
        long window = address >>> WINDOW_BITS;
        return window < all.length ? all[(int) window] : NOTHING;
    }
}
