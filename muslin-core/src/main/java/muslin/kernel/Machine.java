package muslin.kernel;

import java.lang.foreign.MemorySegment;

/** Makes the real things that stand behind a program's descriptors. */
public interface Machine {
    /** One of them. */
    interface Backing {
        /** A descriptor for the program. The caller closes it. */
        int handOver();

        void close();
    }

    /** Sparse memory that the program can map. */
    interface Area extends Backing {
        MemorySegment memory();

        /** Frees the pages, which then read as zeros. */
        void discard(long offset, long bytes);
    }

    /** Makes the program's descriptor poll readable until {@link Caller#lower} is called. */
    interface Signal extends Backing {
        void raise();
    }

    Area newArea(long bytes) throws KernelException;

    Signal newSignal() throws KernelException;
}
