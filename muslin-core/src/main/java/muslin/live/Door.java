package muslin.live;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import muslin.abi.Errno;
import muslin.kernel.KernelException;

/** The thread that lets processes in and notices when they end. */
final class Door extends Thread {

    private static final int SHUT_BOTH_WAYS = 2;
    private static final int BATCH = 64;
    private static final long OUT_OF_DESCRIPTORS_PAUSE_MS = 50;

    private final int listener;
    private final Epoll epoll;
    private final Workers workers;
    private final Sessions sessions;

    private final Set<Integer> awaitingHello = new HashSet<>();
    private volatile boolean closing;

    Door(Path path, Workers workers, Sessions sessions) throws KernelException {
        super("muslin-door");
        setDaemon(true);
        this.workers = workers;
        this.sessions = sessions;
        listener = UnixSocket.listen(path);
        epoll = new Epoll(BATCH);
        watch(Epoll.ADD, listener, Epoll.READABLE);
    }

    private void watch(int change, int fd, int wanted) {
        epoll.watch(change, fd, wanted | Epoll.HUNG_UP);
    }

    @Override
    public void run() {
        while (!closing) {
            int count = epoll.await();
            for (int event = 0; event < count && !closing; event++) {
                handle(epoll.fdOf(event), epoll.happenedIn(event));
            }
        }
    }

    private void handle(int fd, int happened) {
        if (fd == listener) {
            accept();
        } else if ((happened & Epoll.HUNG_UP) != 0) {
            awaitingHello.remove(fd);
            watch(Epoll.DELETE, fd, 0);
            workers.submit(() -> sessions.detach(fd));
        } else {
            awaitingHello.remove(fd);
            watch(Epoll.MODIFY, fd, 0);
            workers.submit(() -> sessions.attach(fd));
        }
    }

    private void accept() {
        int socket = (int) Libc.ACCEPT4.call(listener, 0, 0, Libc.O_CLOEXEC);
        if (socket >= 0) {
            awaitingHello.add(socket);
            watch(Epoll.ADD, socket, Epoll.READABLE);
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
        epoll.close();
    }
}
