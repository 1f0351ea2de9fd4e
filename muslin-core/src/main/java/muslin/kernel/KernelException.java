package muslin.kernel;

import static java.util.Objects.requireNonNull;

import muslin.abi.Errno;
import muslin.transport.VerbsException;

/** A call that fails with an errno. */
public final class KernelException extends Exception {
    private static final long serialVersionUID = 1;

    private final int errno;

    public KernelException(int errno, String cause) {
        super(cause, null, false, false);
        this.errno = errno;
    }

    KernelException(VerbsException refusal) {
        this(
                switch (refusal.reason()) {
                    case INVALID -> Errno.EINVAL;
                    case BUSY -> Errno.EBUSY;
                    case EXHAUSTED -> Errno.ENOMEM;
                    case UNSUPPORTED -> Errno.EOPNOTSUPP;
                    // As on Linux, where ARP gets no answer.
                    case UNREACHABLE -> Errno.ETIMEDOUT;
                },
                requireNonNull(refusal.getMessage()));
    }

    public int errno() {
        return errno;
    }

    public static void require(boolean holds, int errno, String cause) throws KernelException {
        if (!holds) {
            throw new KernelException(errno, cause);
        }
    }
}
