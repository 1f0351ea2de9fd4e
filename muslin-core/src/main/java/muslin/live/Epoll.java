package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import muslin.kernel.KernelException;

/** Waits for descriptors. One thread at a time may wait, and one may change what is watched. */
final class Epoll {
    static final int ADD = 1;
    static final int DELETE = 2;
    static final int MODIFY = 3;
    static final int READABLE = 0x1;
    static final int WRITABLE = 0x4;
    static final int HUNG_UP = 0x8 | 0x10 | 0x2000;
    static final int ONCE = 1 << 30;

    // The structure is packed on x86-64 alone.
    private static final long EVENT_BYTES = Libc.IS_X86 ? 12 : 16;
    private static final long DATA_AT = EVENT_BYTES - 8;

    private final long epoll;
    private final int batch;
    private final MemorySegment events;

    Epoll(int batch) throws KernelException {
        this.batch = batch;
        events = Arena.ofAuto().allocate((batch + 1) * EVENT_BYTES, 8);
        epoll = Libc.check(Libc.EPOLL_CREATE1.call(Libc.O_CLOEXEC), "creating an epoll");
    }

    void watch(int change, int fd, int wanted) {
        long at = batch * EVENT_BYTES;
        events.set(JAVA_INT, at, wanted);
        events.set(JAVA_INT, at + DATA_AT, fd);
        Libc.EPOLL_CTL.call(epoll, change, fd, events.address() + at);
    }

    /** Returns how many events there are. */
    int await() {
        return (int) Math.max(0, Libc.EPOLL_WAIT.call(epoll, events.address(), batch, -1));
    }

    int fdOf(int event) {
        return events.get(JAVA_INT, event * EVENT_BYTES + DATA_AT);
    }

    int happenedIn(int event) {
        return events.get(JAVA_INT, event * EVENT_BYTES);
    }

    void close() {
        Libc.close(epoll);
    }
}
