package muslin.transport;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** A host's memory from the address on, where it lies in this process too. Each access is false if it has gone. */
public record Window(long address, MemorySegment bytes) {
    static final int CACHE_LINE = 64;

    /** Programs poll a message's last byte, and one bulk copy may store its cache lines in any order. */
    static int beforeLastLine(long address, int length) {
        return Math.max(0, length - (int) ((address + length - 1) & (CACHE_LINE - 1)) - 1);
    }

    public boolean holds(long start, long length) {
        return start - address >= 0 && start - address <= bytes.byteSize() - length;
    }

    public boolean read(long start, byte[] into, int at, int length) {
        try {
            MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, start - address, into, at, length);
            return true;
        } catch (IndexOutOfBoundsException | IllegalStateException | WrongThreadException unreachable) {
            return false;
        }
    }

    public boolean write(long start, byte[] from, int at, int length) {
        try {
            MemorySegment.copy(from, at, bytes, ValueLayout.JAVA_BYTE, start - address, length);
            VarHandle.storeStoreFence();
            return true;
        } catch (IndexOutOfBoundsException | IllegalStateException | WrongThreadException unreachable) {
            return false;
        }
    }

    /** Copies one of the ranges to or from its place in the staging area. */
    public boolean move(Ranges ranges, int index, MemorySegment staging, boolean writing) {
        long offset = ranges.address(index) - address;
        return writing
                ? copy(staging, ranges.stagedAt(index), bytes, offset, ranges.length(index))
                : copy(bytes, offset, staging, ranges.stagedAt(index), ranges.length(index));
    }

    boolean receive(long start, MemorySegment source, long from, int length, boolean endsMessage) {
        int head = endsMessage ? beforeLastLine(start, length) : 0;
        return (head == 0 || copy(source, from, bytes, start - address, head))
                && copy(source, from + head, bytes, start - address + head, length - head);
    }

    boolean receive(long start, byte[] source, int from, int length, boolean endsMessage) {
        int head = endsMessage ? beforeLastLine(start, length) : 0;
        return (head == 0 || write(start, source, from, head))
                && write(start + head, source, from + head, length - head);
    }

    private static boolean copy(MemorySegment source, long from, MemorySegment target, long to, int length) {
        try {
            MemorySegment.copy(source, from, target, to, length);
            VarHandle.storeStoreFence();
            return true;
        } catch (IndexOutOfBoundsException | IllegalStateException | WrongThreadException unreachable) {
            return false;
        }
    }
}
