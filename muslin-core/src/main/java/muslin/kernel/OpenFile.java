package muslin.kernel;

import muslin.abi.Errno;
import muslin.abi.StructValue;

/** What a program's descriptor stands for. It is closed when no process holds it any more. */
public abstract class OpenFile {
    public abstract Machine.Backing backing();

    /** Tells the shim how to treat the descriptor, in a {@link ShimProtocol#FILE}. */
    public void describe(StructValue traits) {}

    public long read(Caller caller, long address, long length) throws KernelException {
        throw new KernelException(Errno.EINVAL, "the file cannot be read");
    }

    public long write(Caller caller, long address, long length) throws KernelException {
        throw new KernelException(Errno.EINVAL, "the file cannot be written");
    }

    public long ioctl(Caller caller, int request, long argument) throws KernelException {
        throw new KernelException(Errno.ENOTTY, "the file has no such ioctl");
    }

    public void close() {
        backing().close();
    }

    /** A device number as {@code stat} codes it. */
    static int device(int major, int minor) {
        return major << 8 | minor;
    }
}
