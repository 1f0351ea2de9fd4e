package muslin.live;

import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.stream.Stream;
import muslin.transport.HostMemory;
import muslin.transport.Ranges;
import muslin.transport.Window;
import org.jspecify.annotations.Nullable;

/** A process's regions: through a window where their pages are shared, and else through the kernel. */
final class RegisteredMemory implements HostMemory {
    private final ProcessMemory process;

    /** In the order of their addresses. A helper may be copying while the model's owner changes them. */
    private volatile Window[] windows = {};

    RegisteredMemory(ProcessMemory process) {
        this.process = process;
    }

    void setWindows(Stream<Window> shared) {
        windows = shared.sorted(Comparator.comparingLong(Window::address)).toArray(Window[]::new);
    }

    @Override
    public @Nullable Window window(long address, long length) {
        Window[] all = windows;
        int low = 0;
        for (int high = all.length; high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (all[middle].address() <= address) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low < all.length && all[low].holds(address, length) ? all[low] : null;
    }

    @Override
    public boolean read(long address, byte[] into, int at, int length) {
        Window window = window(address, length);
        return window == null ? process.read(address, into, at, length) : window.read(address, into, at, length);
    }

    @Override
    public boolean write(long address, byte[] from, int at, int length) {
        Window window = window(address, length);
        return window == null ? process.write(address, from, at, length) : window.write(address, from, at, length);
    }

    @Override
    public int move(Ranges ranges, int first, MemorySegment staging, boolean writing) {
        int unshared = first;
        for (int i = first; i < ranges.size(); i++) {
            Window window = window(ranges.address(i), ranges.length(i));
            if (window != null) {
                int reached = process.move(ranges, unshared, i, staging.address(), writing);
                if (reached < i || !window.move(ranges, i, staging, writing)) {
                    return reached;
                }
                unshared = i + 1;
            }
        }
        return process.move(ranges, unshared, ranges.size(), staging.address(), writing);
    }

    @Override
    public boolean isMapped(long address, long length, boolean writable) {
        return process.isMapped(address, length, writable);
    }

    @Override
    public boolean isAlive() {
        return process.isAlive();
    }
}
