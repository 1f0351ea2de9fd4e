package muslin.live;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import muslin.abi.Errno;
import muslin.abi.ShimProtocol;
import muslin.abi.StructValue;
import muslin.cluster.Cluster;
import muslin.cluster.Host;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.kernel.HostKernel;
import muslin.kernel.KernelException;
import muslin.kernel.Machine;
import org.jspecify.annotations.Nullable;

/** All attached processes. Apart from {@link #isWaiting} and {@link #wakeCallers}, only the model's owner calls it. */
final class Sessions implements Workers.Input, Machine {
    /** The socket, the memory, the maps and the mailbox. */
    private static final int DESCRIPTORS_OF_A_SESSION = 4;

    private final Cluster cluster;
    private final FabricDirectory directory;

    private final SysfsWrites writes;
    private final int boardFd;
    private final int network;
    private final Map<Integer, LiveHost> hosts = new HashMap<>();
    private final SysfsKeeper keeper = new SysfsKeeper();

    private final OpenFiles openFiles = new OpenFiles();

    /** Workers look at mailboxes without owning the model, so a mailbox's place stays mapped and is reused. */
    private final ArrayDeque<Long> vacantAddresses = new ArrayDeque<>();

    private final Timer shrinking;
    private boolean usedSinceShrinking;
    private volatile Session[] sessions = {};

    Sessions(Cluster cluster, FabricDirectory directory, int boardFd, int network, SysfsWrites writes) {
        this.writes = writes;
        this.cluster = cluster;

        this.directory = directory;

        this.boardFd = boardFd;
        shrinking = new Timer(cluster.engine(), this::shrink);
        this.network = network;
    }

    /** Answers a process's hello. The socket stays open until {@link #detach}, whatever the answer. */
    void attach(int socket) {
        StructValue hello = ShimProtocol.HELLO.blank();
        int[] fds = UnixSocket.receive(socket, hello.bytes());
        try {
            UnixSocket.Peer peer = UnixSocket.peer(socket);
            long number = hello.get("host");
            KernelException.require(peer.uid() == Libc.GETEUID.call(), Errno.EACCES, "another user's process");
            KernelException.require(
                    hello.get("version") == ShimProtocol.PROTOCOL_VERSION, Errno.EPROTO, "another version of the shim");
            KernelException.require(fds.length == 2, Errno.EMFILE, "no room for the process's descriptors");
            KernelException.require(number >= 1 && number <= cluster.hosts().size(), Errno.ENODEV, "no such host");
            SharedMemory shared = openFiles.descriptors.take(
                    peer.pid(),
                    DESCRIPTORS_OF_A_SESSION,
                    () -> SharedMemory.create(
                            "muslin-mailbox", Mailbox.BYTES, Objects.requireNonNullElse(vacantAddresses.poll(), 0L)));
            Session[] more = Arrays.copyOf(sessions, sessions.length + 1);
            more[more.length - 1] = new Session(
                    socket,
                    shared,
                    host((int) number),
                    new ProcessMemory(peer.pid(), fds[0], new MemoryMap(fds[1])),
                    openFiles);
            sessions = more;
            UnixSocket.send(socket, 0, boardFd, shared.fd());
        } catch (KernelException refusal) {
            for (int fd : fds) {
                Libc.close(fd);
            }
            UnixSocket.send(socket, refusal.errno());
        }
    }

    private LiveHost host(int number) {
        LiveHost host = hosts.get(number);
        if (host == null) {
            Host modelled = cluster.hosts().get(number - 1);
            host = new LiveHost(new HostKernel(cluster.engine(), this, modelled), directory.tree(modelled), writes);
            hosts.put(number, host);
        }
        return host;
    }

    /** The host's {@code /sys}, which is kept current from now on. */
    Path keepSysfs(Host modelled, LiveFabric fabric) {
        LiveHost host = host(modelled.number());
        try {
            keeper.keep(host, fabric);
        } catch (KernelException failure) {
            throw new IllegalArgumentException(failure.getMessage(), failure);
        }
        return host.sys();
    }

    void detach(int socket) {
        var staying = new ArrayList<Session>();
        Session leaving = null;
        for (Session session : sessions) {
            if (session.socket == socket) {
                leaving = session;
            } else {
                staying.add(session);
            }
        }
        if (leaving == null) {
            Libc.close(socket);
            return;
        }
        sessions = staying.toArray(new Session[0]);
        cluster.dma().flush();
        leaving.close();
        openFiles.descriptors.giveBack(leaving.pid(), DESCRIPTORS_OF_A_SESSION);
        vacantAddresses.add(leaving.shared.vacate());
        if (usedSinceShrinking) {
            shrinking.start(Engine.SECOND);
        }
    }

    /** An idle JVM collects nothing, and so would keep all the memory that its busiest moment took. */
    private void shrink() {
        if (sessions.length == 0) {
            usedSinceShrinking = false;
            System.gc();
            Libc.MALLOC_TRIM.call(0);
        }
    }

    @Override
    public boolean isWaiting() {
        for (Session session : sessions) {
            if (session.mailbox.isWaiting()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void serve(CoreUse use) {
        for (Session session : sessions) {
            if (session.mailbox.isWaiting()) {
                int rings = session.mailbox.takeRings();
                // A manager's threads sleep between MADs, so their cores look free. Spinning there would starve them.
                if (rings > 0 || !session.mailbox.holdsParcel()) {
                    use.called(session.mailbox.cpu(), rings);
                }
                session.serve();
            }
        }
    }

    @Override
    public void findPollers(CoreUse use) {
        for (Session session : sessions) {
            int cpu = session.mailbox.takePollerCpu();
            if (cpu >= 0) {
                use.polled(cpu);
            }
        }
    }

    @Override
    public void wakeCallers(boolean pollersToo) {
        for (Session session : sessions) {
            session.mailbox.wakeCallers(pollersToo);
        }
    }

    @Override
    public Area newArea(long bytes) throws KernelException {
        usedSinceShrinking = true;
        Rehearsal.startOnce(cluster.options().kind());
        return SharedMemory.create(directory.areaName(), bytes, 0);
    }

    @Override
    public Signal newSignal() throws KernelException {
        return new SocketSignal(UnixSocket.STREAM);
    }

    @Override
    public Chute newChute() throws KernelException {
        return new SocketSignal(UnixSocket.SEQPACKET);
    }

    @Override
    public int ipv4(Host host) {
        return network + host.number();
    }

    @Override
    public @Nullable HostKernel kernelAt(int ipv4) {
        int number = ipv4 - network;
        return number >= 1 && number <= cluster.hosts().size() ? host(number).kernel : null;
    }

    int processCount() {
        return sessions.length;
    }

    int fileCount() {
        return openFiles.size();
    }

    /** The workers have stopped. */
    void close() {
        cluster.dma().flush();
        openFiles.flushAll();
        for (Session session : sessions) {
            session.close();
            session.shared.close();
        }
        sessions = new Session[0];
    }
}
