package muslin.live;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import muslin.abi.ShimProtocol;
import muslin.cluster.Cluster;
import muslin.cluster.NetworkPort;
import muslin.cluster.Places;
import muslin.cluster.roce.UdpPlan;
import muslin.engine.Engine;
import muslin.kernel.Inventory;
import muslin.kernel.KernelException;
import org.jspecify.annotations.Nullable;

/** A cluster that runs against the wall clock, with a directory through which programs attach. */
public final class LiveFabric {
    /** A little over the time that a link of 100 Gb/s takes to fill a batch of copies. Only full batches get a second core. */
    public static final long COPY_HOLD_PS = 20 * Engine.MICROSECOND;

    /** Hosts get the addresses 127.N.x.y. The shim takes 127.(N + 128).x.y too. */
    private static final int FIRST_NETWORK = 16;

    private static final int LAST_NETWORK = 126;

    /** The processes and the device files that are attached. */
    public record Attachments(int processes, int files) {}

    private final String name;
    private final Cluster cluster;
    private final Installation installation;
    private final FabricDirectory directory;
    private final SharedMemory board;
    private final SysfsWrites writes = new SysfsWrites(this::callUnlessClosed);
    private final Sessions sessions;
    private final Workers workers;
    private final Door door;
    private final Undertaker undertaker;
    private final @Nullable UdpLink udpLink;
    private int networkClaim = -1;
    private boolean closed;
    private boolean deaf;

    private LiveFabric(
            String name, Cluster cluster, @Nullable UdpPlan udp, Installation installation, FabricDirectory directory)
            throws IOException, KernelException {
        this.name = name;
        this.cluster = cluster;
        this.installation = installation;
        this.directory = directory;
        board = SharedMemory.create("muslin-board", ShimProtocol.BOARD.bytes(), 0);
        int network = udp != null ? udp.address() - 1 : 127 << 24 | claimNetwork() << 16;
        List<NetworkPort> interfaces = cluster.giveAddresses(network);
        sessions = new Sessions(cluster, directory, board.fd(), network, writes);
        workers = new Workers(new Board(board.memory()), cluster, sessions);
        udpLink = udp == null ? null : new UdpLink(cluster, udp, workers::submit);
        door = new Door(directory.path().resolve("door"), workers, sessions);
        directory.furnish(cluster, network, udp == null || udp.isLoopback() ? interfaces : List.of(), installation);
        undertaker = new Undertaker(directory, board.fd());
        workers.start();
        door.start();
        if (udpLink != null) {
            udpLink.start();
        }
    }

    /** With a UDP plan, the cluster must be of that plan's topology. */
    public static LiveFabric start(String name, Cluster cluster, @Nullable UdpPlan udp, Installation installation)
            throws IOException, InterruptedException {
        FabricDirectory directory = FabricDirectory.claim(name);
        try {
            return new LiveFabric(name, cluster, udp, installation, directory);
        } catch (IllegalArgumentException mistake) {
            directory.remove();
            throw mistake;
        } catch (IOException | KernelException failure) {
            directory.remove();
            throw new IOException(
                    "cannot start a fabric in " + directory.path() + ": " + failure.getMessage(), failure);
        }
    }

    /** An abstract socket is one for all users of a network namespace, and cannot outlive its process. */
    private int claimNetwork() throws IOException {
        for (int network = FIRST_NETWORK; network <= LAST_NETWORK; network++) {
            try {
                networkClaim = UnixSocket.bind("\0muslin-network-127." + network);
                return network;
            } catch (KernelException taken) {
                // Another fabric has it.
            }
        }
        throw new IOException((LAST_NETWORK - FIRST_NETWORK + 1) + " fabrics are running, and no addresses are left");
    }

    public Path directory() {
        return directory.path();
    }

    /** Runs the function as the model's owner. */
    public synchronized <T> T call(Function<Cluster, T> function) {
        if (closed) {
            throw new IllegalArgumentException("the fabric has stopped");
        }
        return workers.call(() -> function.apply(cluster));
    }

    public synchronized void callUnlessClosed(Runnable task) {
        if (!closed) {
            workers.submit(task);
        }
    }

    /** Has the model's owner run the doorbell of a QP that this process posts to. */
    public void ring(Runnable doorbell) {
        // Stopping unmaps the board. The fabric's own lock would not do: a call holds it while it waits.
        synchronized (workers) {
            if (!deaf) {
                workers.ring(doorbell);
            }
        }
    }

    public int ipv4(String host) {
        return call(_ -> sessions.ipv4(new Places(cluster).host(host)));
    }

    /** While any of them holds, model time stands still. */
    public void setBrakes(List<BooleanSupplier> brakes) {
        workers.setBrakes(brakes);
    }

    public Inventory inventory(String host) {
        return call(
                _ -> Inventory.of(requireNonNull(sessions.kernelAt(sessions.ipv4(new Places(cluster).host(host))))));
    }

    public Attachments attachments() {
        return call(_ -> new Attachments(sessions.processCount(), sessions.fileCount()));
    }

    public Path sysfs(String host) {
        return call(_ -> sessions.keepSysfs(new Places(cluster).host(host), this));
    }

    /** The words that, put before a command, run it on the host. */
    public List<String> onHost(String host) {
        return List.of(installation.launcher().toString(), "on", "--name", name, host);
    }

    /** Starts a command on the host, with this process's descriptors and environment. */
    public Job startJob(String host, List<byte[]> command) throws IOException {
        List<byte[]> arguments = Child.encode(onHost(host).toArray(new String[0]));
        arguments.addAll(command);
        try {
            return new Job(arguments, undertaker.pid());
        } catch (KernelException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    public synchronized boolean isClosed() {
        return closed;
    }

    /** Programs that are still attached get flushed completions, a fatal event and errors. */
    public synchronized void close() throws IOException, InterruptedException {
        if (!closed) {
            closed = true;
            synchronized (workers) {
                deaf = true;
            }
            door.close();
            writes.close();
            workers.stop();
            sessions.close();
            if (udpLink != null) {
                udpLink.close();
            }
            board.close();
            Libc.close(networkClaim);
            directory.remove();
            undertaker.dismiss();
        }
    }
}
