package muslin.live;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.function.Consumer;
import muslin.abi.Errno;
import muslin.cluster.Cluster;
import muslin.cluster.roce.UdpPlan;
import muslin.cluster.roce.Uplink;
import muslin.engine.Engine;
import muslin.kernel.KernelException;
import muslin.wire.roce.IpGids;

/** Puts a cluster's one host on the real network. Its thread only waits for datagrams; the model's owner reads them. */
final class UdpLink extends Thread {
    private static final long FAREWELL_PS = 10 * Engine.MILLISECOND;

    private final Engine engine;
    private final UdpSocket socket;
    private final Epoll epoll;

    private final UdpReceiver receiver;
    private final Consumer<Runnable> model;
    private volatile boolean closing;

    /** The host has the plan's address already. The model takes tasks for its owner to run. */
    UdpLink(Cluster cluster, UdpPlan plan, Consumer<Runnable> model) throws IOException, KernelException {
        super("muslin-udp");
        setDaemon(true);

        this.model = model;
        engine = cluster.engine();
        NetworkInterface real = interfaceOf(plan);
        socket = bind(plan);
        var uplink = new Uplink(cluster, plan);
        uplink.fit(real.getMTU(), socket.receiveBufferBytes());
        if (!plan.isLoopback()) {
            uplink.nameInterface(real.getName());
        }
        var sender = new UdpSender(engine, socket, uplink);
        uplink.drainTo(sender);
        epoll = new Epoll(1);
        epoll.watch(Epoll.ADD, socket.fd, Epoll.READABLE | Epoll.ONCE);
        receiver = new UdpReceiver(engine, socket, plan.address(), uplink, sender, this::watchAgain);
    }

    private static UdpSocket bind(UdpPlan plan) {
        try {
            return new UdpSocket(plan.address());
        } catch (KernelException failure) {
            throw new IllegalArgumentException(
                    "--udp: " + failure.getMessage()
                            + (failure.errno() == Errno.EADDRINUSE
                                    ? "; another fabric has the port, or the kernel's Soft-RoCE"
                                    : ""),
                    failure);
        }
    }

    private static NetworkInterface interfaceOf(UdpPlan plan) throws IOException {
        String address = IpGids.text(plan.address());
        NetworkInterface real =
                NetworkInterface.getByInetAddress(InetAddress.ofLiteral(plan.isLoopback() ? "127.0.0.1" : address));
        if (real == null) {
            throw new IllegalArgumentException("--udp: no interface of this machine has the address " + address);
        }
        return real;
    }

    private void watchAgain() {
        epoll.watch(Epoll.MODIFY, socket.fd, Epoll.READABLE | Epoll.ONCE);
    }

    @Override
    public void run() {
        Runnable resume = receiver::resume;
        while (!closing) {
            if (epoll.await() > 0) {
                model.accept(resume);
            }
        }
    }

    /** The workers have stopped, and the programs' connections have been ended. Their peers are still told so. */
    void close() throws InterruptedException {
        engine.cancel(receiver);
        engine.advance(FAREWELL_PS);
        closing = true;
        epoll.watch(Epoll.MODIFY, socket.fd, Epoll.WRITABLE);
        join();
        epoll.close();
        Libc.close(socket.fd);
    }
}
