package muslin.kernel;

import muslin.transport.HostMemory;
import muslin.transport.QueuePair;
import org.jspecify.annotations.Nullable;

/** The process that is making a call. */
public interface Caller {
    int pid();

    HostMemory memory();

    byte[] copyIn(long address, int length) throws KernelException;

    void copyOut(long address, byte[] bytes, int length) throws KernelException;

    /**
     * Says that data may pass through the range. An on-demand range follows whatever is mapped there.
     *
     * @return what says that no more will
     */
    Runnable expectCopies(long address, long length, boolean onDemand);

    @Nullable
    OpenFile file(int fd);

    /** Gives the caller a descriptor of the file, and stores its number as an int at the address. */
    void give(OpenFile file, long storeAt) throws KernelException;

    /** Takes back one raising of the file's signal; false if the caller cannot do that now. */
    boolean lower(OpenFile file);

    /**
     * Lets the caller's doorbells with this key reach the QP with no call.
     *
     * @return what closes the gate again, or null if it was not opened
     */
    @Nullable
    Runnable openGate(int key, QueuePair qp);
}
