package muslin.transport;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The address space that a protection domain's regions lie in. Any access may fail, since nothing is pinned. */
public interface HostMemory {
    boolean read(long address, byte[] into, int at, int length);

    boolean write(long address, byte[] from, int at, int length);

    /**
     * Fills the staging area from the ranges, starting with range {@code first}.
     *
     * @return the first range that could not be read, or the number of ranges
     */
    int gather(Ranges ranges, int first, MemorySegment staging);

    /** The reverse of {@link #gather}. Each range is visible before the next is begun. */
    int scatter(Ranges ranges, int first, MemorySegment staging);

    /** Null unless the whole range lies in this process too. */
    default @Nullable Window window(long address, long length) {
        return null;
    }

    /** Whether the range could be read, or written, now. */
    boolean isMapped(long address, long length, boolean writable);

    /** False once the memory's owner has ended. */
    boolean isAlive();
}
