package muslin.transport;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The address space that a protection domain's regions lie in. Any access may fail, since nothing is pinned. */
public interface HostMemory {
    boolean read(long address, byte[] into, int at, int length);

    boolean write(long address, byte[] from, int at, int length);

    /**
     * Fills the staging area from the ranges, or writes them from it, starting with range {@code first}. Each range
     * that is written is visible before the next is begun.
     *
     * @return the first range that could not be moved, or the number of ranges
     */
    int move(Ranges ranges, int first, MemorySegment staging, boolean writing);

    /** Null unless the whole range lies in this process too. */
    default @Nullable Window window(long address, long length) {
        return null;
    }

    /** Whether the range could be read, or written, now. */
    boolean isMapped(long address, long length, boolean writable);

    /** False once the memory's owner has ended. */
    boolean isAlive();
}
