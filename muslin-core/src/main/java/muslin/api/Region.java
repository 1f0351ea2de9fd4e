package muslin.api;

import java.lang.foreign.MemorySegment;
import muslin.transport.MemoryRegion;

/** Registered memory. */
public final class Region implements AutoCloseable {
    private final Device device;
    private final MemorySegment memory;
    private final Slice all;

    Region(Device device, MemorySegment memory, MemoryRegion registered) {
        this.device = device;
        this.memory = memory;
        all = new Slice(registered.iova(), registered.length(), registered.key());
    }

    /** The bytes themselves. */
    public MemorySegment memory() {
        return memory;
    }

    /** The whole region, for a request or a peer. */
    public Slice all() {
        return all;
    }

    /** A part of the region, for a request or a peer. */
    public Slice slice(long offset, long bytes) {
        return all.slice(offset, bytes);
    }

    /** Deregisters the memory, which the fabric does not touch again. Requests that still name it fail. */
    @Override
    public void close() {
        device.release(this);
    }
}
