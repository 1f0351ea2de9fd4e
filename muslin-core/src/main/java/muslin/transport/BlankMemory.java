package muslin.transport;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** Host memory for traffic whose bytes nobody looks at. It reads as zeros, and only counts what packets bring. */
public final class BlankMemory implements HostMemory {
    private final IntConsumer onArrival;

    /** The listener hears the size of each accepted payload. It may schedule events, and nothing more. */
    public BlankMemory(IntConsumer onArrival) {
        this.onArrival = onArrival;
    }

    void absorb(int bytes) {
        onArrival.accept(bytes);
    }

    @Override
    public boolean read(long address, byte[] into, int at, int length) {
        Arrays.fill(into, at, at + length, (byte) 0);
        return true;
    }

    @Override
    public boolean write(long address, byte[] from, int at, int length) {
        return true;
    }

    @Override
    public int move(Ranges ranges, int first, MemorySegment staging, boolean writing) {
        for (int i = first; !writing && i < ranges.size(); i++) {
            staging.asSlice(ranges.stagedAt(i), ranges.length(i)).fill((byte) 0);
        }
        return ranges.size();
    }

    @Override
    public boolean isMapped(long address, long length, boolean writable) {
        return true;
    }

    @Override
    public boolean isAlive() {
        return true;
    }
}
