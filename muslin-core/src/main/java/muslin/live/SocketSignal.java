package muslin.live;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import muslin.kernel.KernelException;
import muslin.kernel.Machine;

/** A socket pair: the program polls one end, and a byte from the other makes it readable. So does the fabric's end. */
final class SocketSignal implements Machine.Signal {
    private static final MemorySegment TOKEN = Arena.global().allocate(1);

    private final int ownEnd;
    private int programsEnd;

    SocketSignal() throws KernelException {
        int[] ends = UnixSocket.pair();
        ownEnd = ends[0];
        programsEnd = ends[1];
    }

    @Override
    public void raise() {
        Libc.SEND.call(ownEnd, TOKEN.address(), 1, UnixSocket.DONT_WAIT_NOR_SIGNAL);
    }

    @Override
    public int handOver() {
        int fd = programsEnd;
        programsEnd = -1;
        return fd;
    }

    @Override
    public void close() {
        Libc.close(ownEnd);
        Libc.close(handOver());
    }
}
