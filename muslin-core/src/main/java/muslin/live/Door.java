package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import muslin.abi.Errno;
import muslin.kernel.KernelException;

/** The thread that lets processes in and notices when they end. */
final class Door extends Thread {
    private static final int ADD = 1;
    private static final int DELETE = 2;
    private static final int MODIFY = 3;
    private static final int READABLE = 0x1;
    private static final int HUNG_UP = 0x8 | 0x10 | 0x2000;
    private static final int SHUT_BOTH_WAYS = 2;
    private static final int BATCH = 64;
    private static final long OUT_OF_DESCRIPTORS_PAUSE_MS = 50;

    // The structure is packed on x86-64 alone.
    private static final int EVENT_BYTES = Libc.IS_X86 ? 12 : 16;
    private static final int DATA_AT = EVENT_BYTES - 8;

    private final int listener;
    private final long epoll;
    private final Workers workers;
    private final Sessions sessions;
    private final MemorySegment events = Arena.ofAuto().allocate((BATCH + 1L) * EVENT_BYTES, 8);
    private final Set<Integer> awaitingHello = new HashSet<>();
    private volatile boolean closing;

    Door(Path path, Workers workers, Sessions sessions) throws KernelException {
        super("muslin-door");
        setDaemon(true);
        this.workers = workers;
        this.sessions = sessions;
        listener = UnixSocket.listen(path);
        epoll = Libc.check(Libc.EPOLL_CREATE1.call(Libc.O_CLOEXEC), "creating an epoll");
        watch(ADD, listener, READABLE);
    }

    private void watch(int change, int fd, int wanted) {
        long at = (long) BATCH * EVENT_BYTES;
        events.set(JAVA_INT, at, wanted | HUNG_UP);
        events.set(JAVA_INT, at + DATA_AT, fd);
        Libc.EPOLL_CTL.call(epoll, change, fd, events.address() + at);
    }

    @Override
    public void run() {
        while (!closing) {
            long count = Libc.EPOLL_WAIT.call(epoll, events.address(), BATCH, -1);
            for (long at = 0; at < count * EVENT_BYTES && !closing; at += EVENT_BYTES) {
                handle(events.get(JAVA_INT, at + DATA_AT), events.get(JAVA_INT, at));
            }
        }
    }

    private void handle(int fd, int happened) {
        if (fd == listener) {
            accept();
        } else if ((happened & HUNG_UP) != 0) {
            awaitingHello.remove(fd);
            watch(DELETE, fd, 0);
            workers.submit(() -> sessions.detach(fd));
        } else {
            awaitingHello.remove(fd);
            watch(MODIFY, fd, 0);
            workers.submit(() -> sessions.attach(fd));
        }
    }

    private void accept() {
        int socket = (int) Libc.ACCEPT4.call(listener, 0, 0, Libc.O_CLOEXEC);
        if (socket >= 0) {
            awaitingHello.add(socket);
            watch(ADD, socket, READABLE);
        } else if (socket != -Errno.EAGAIN) {
            LockSupport.parkNanos(OUT_OF_DESCRIPTORS_PAUSE_MS * 1_000_000);
        }
    }

    void close() throws InterruptedException {
        closing = true;
        Libc.SHUTDOWN.call(listener, SHUT_BOTH_WAYS);
        join();
        for (int socket : awaitingHello) {
            Libc.close(socket);
        }
        Libc.close(listener);
        Libc.close(epoll);
    }
}
