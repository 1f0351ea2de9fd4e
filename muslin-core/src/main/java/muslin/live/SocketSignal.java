package muslin.live;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import muslin.abi.Umad;
import muslin.kernel.KernelException;
import muslin.kernel.Machine;
import muslin.wire.Mad;

/** A socket pair: the program polls one end, and a byte from the other makes it readable. So does the fabric's end. */
final class SocketSignal implements Machine.Chute {
    private static final MemorySegment TOKEN = Arena.global().allocate(1);

    private static final ThreadLocal<MemorySegment> RECORD =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate((long) Umad.HEADER.bytes() + Mad.LONGEST_BYTES));

    private final int ownEnd;
    private int programsEnd;

    /** Only a stream wakes all the threads that wait for one byte, and only the other type keeps records apart. */
    SocketSignal(int type) throws KernelException {
        int[] ends = UnixSocket.pair(type);
        ownEnd = ends[0];
        programsEnd = ends[1];
    }

    @Override
    public void raise() {
        Libc.SEND.call(ownEnd, TOKEN.address(), 1, UnixSocket.DONT_WAIT_NOR_SIGNAL);
    }

    @Override
    public void pass(byte[] record) {
        MemorySegment bytes = RECORD.get();
        MemorySegment.copy(record, 0, bytes, ValueLayout.JAVA_BYTE, 0, record.length);
        Libc.SEND.call(ownEnd, bytes.address(), record.length, UnixSocket.DONT_WAIT_NOR_SIGNAL);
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
