package muslin.transport;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import muslin.engine.Cause;
import muslin.wire.Payload;
import org.jspecify.annotations.Nullable;

/** Checked pieces of registered memory, taken as one run of bytes. */
final class ScatterList implements Payload {
    static final Cause DEREGISTERED = Cause.of("its memory was deregistered while it was in use");
    static final Cause UNREADABLE = Cause.of("its memory is registered but no longer mapped: it may have been freed");

    final ProtectionDomain domain;
    private MemoryRegion[] regions = new MemoryRegion[1];
    private long[] addresses = new long[1];
    private long[] ends = new long[1];
    private @Nullable HostMemory memory;
    private int size;
    private int version;

    /** Set when a copy from here failed after its packet had been accepted. */
    boolean unreadable;

    ScatterList(ProtectionDomain domain) {
        this.domain = domain;
    }

    /** Also withdraws the bytes from any packet that still refers to them. */
    void clear() {
        size = 0;
        version += 2;
        unreadable = false;
    }

    /** False if the key, the range or the rights are wrong. An empty piece is not checked. */
    boolean add(@Nullable MemoryRegion region, long start, long bytes, int access) {
        if (bytes == 0) {
            return true;
        }
        if (region == null
                || !region.allows(domain, start, bytes, access)
                || (size > 0 && !region.memory.equals(memory()))) {
            return false;
        }
        if (size == regions.length) {
            regions = Arrays.copyOf(regions, size * 2);
            addresses = Arrays.copyOf(addresses, size * 2);
            ends = Arrays.copyOf(ends, size * 2);
        }
        memory = region.memory;
        regions[size] = region;
        addresses[size] = region.hostAddress(start);
        ends[size] = length() + bytes;
        size++;
        return true;
    }

    long length() {
        return size == 0 ? 0 : ends[size - 1];
    }

    /** All pieces lie in one memory. */
    HostMemory memory() {
        return requireNonNull(memory);
    }

    boolean isRegistered() {
        for (int i = 0; i < size; i++) {
            if (!regions[i].registered) {
                return false;
            }
        }
        return true;
    }

    /** The piece that holds the byte at the offset. */
    int pieceAt(long offset) {
        int piece = 0;
        while (ends[piece] <= offset) {
            piece++;
        }
        return piece;
    }

    long address(int piece, long offset) {
        return addresses[piece] + offset - (piece == 0 ? 0 : ends[piece - 1]);
    }

    /** How many of the wanted bytes, from the offset on, lie in the piece. */
    int span(int piece, long offset, int wanted) {
        return (int) Math.min(wanted, ends[piece] - offset);
    }

    @Override
    public int version() {
        return isRegistered() ? version : version + 1;
    }

    @Override
    public boolean read(long offset, byte[] into, int at, int length) {
        for (int done = 0; done < length; ) {
            int piece = pieceAt(offset + done);
            int bytes = span(piece, offset + done, length - done);
            if (!memory().read(address(piece, offset + done), into, at + done, bytes)) {
                return false;
            }
            done += bytes;
        }
        return true;
    }
}
