package muslin.api;

import java.util.Objects;

/**
 * A range of registered memory as a request names it, on either side. These three numbers are what a peer needs for
 * reads, writes and atomics.
 *
 * @param address in the region's own address space
 * @param length in bytes
 * @param key the region's L_Key or R_Key
 */
public record Slice(long address, long length, int key) {
    /** Refuses a negative length. */
    public Slice {
        if (length < 0) {
            throw new IllegalArgumentException("a slice cannot have " + length + " bytes");
        }
    }

    /** A part of this range. */
    public Slice slice(long offset, long bytes) {
        return new Slice(address + Objects.checkFromIndexSize(offset, bytes, length), bytes, key);
    }
}
