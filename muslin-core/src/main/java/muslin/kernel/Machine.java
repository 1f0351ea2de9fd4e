package muslin.kernel;

import java.lang.foreign.MemorySegment;
import muslin.cluster.Host;
import org.jspecify.annotations.Nullable;

/** Makes the real things that stand behind a program's descriptors, and knows the hosts' addresses. */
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

    /** A signal that keeps its raisings apart, and can carry records between them. */
    interface Chute extends Signal {
        /** Puts a short record where the program can read it with no call. There is room for a few dozen. */
        void pass(byte[] record);
    }

    Area newArea(long bytes) throws KernelException;

    Signal newSignal() throws KernelException;

    Chute newChute() throws KernelException;

    int ipv4(Host host);

    /** The kernel of the host that has the address, which then answers even if no program has run there. */
    @Nullable
    HostKernel kernelAt(int ipv4);
}
