package muslin.live;

import muslin.kernel.KernelException;
import muslin.kernel.Machine;

/** Gives the fuzzer the memory that a live fabric keeps rings in. */
public final class Areas {
    private Areas() {}

    public static Machine.Area create(long bytes) throws KernelException {
        return SharedMemory.create("muslin-fuzz", bytes, 0);
    }
}
