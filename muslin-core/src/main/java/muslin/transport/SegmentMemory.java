package muslin.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** Host memory inside this process. An address is an offset into the segment. */
public final class SegmentMemory implements HostMemory {
    private final MemorySegment segment;

    public SegmentMemory(MemorySegment segment) {
        this.segment = segment;
    }

    @Override
    public boolean read(long address, byte[] into, int at, int length) {
        boolean inside = holds(address, length);
        if (inside) {
            MemorySegment.copy(segment, JAVA_BYTE, address, into, at, length);
        }
        return inside;
    }

    @Override
    public boolean write(long address, byte[] from, int at, int length) {
        boolean inside = holds(address, length);
        if (inside) {
            MemorySegment.copy(from, at, segment, JAVA_BYTE, address, length);
        }
        return inside;
    }

    @Override
    public int gather(Ranges ranges, int first, MemorySegment staging) {
        int i = first;
        for (; i < ranges.size() && holds(ranges.address(i), ranges.length(i)); i++) {
            MemorySegment.copy(segment, ranges.address(i), staging, ranges.stagedAt(i), ranges.length(i));
        }
        return i;
    }

    @Override
    public int scatter(Ranges ranges, int first, MemorySegment staging) {
        int i = first;
        for (; i < ranges.size() && holds(ranges.address(i), ranges.length(i)); i++) {
            MemorySegment.copy(staging, ranges.stagedAt(i), segment, ranges.address(i), ranges.length(i));
        }
        return i;
    }

    @Override
    public boolean isAlive() {
        return segment.scope().isAlive();
    }

    @Override
    public boolean isMapped(long address, long length, boolean writable) {
        return holds(address, length) && !(writable && segment.isReadOnly());
    }

    private boolean holds(long address, long length) {
        return isAlive() && address >= 0 && address <= segment.byteSize() - length;
    }
}
