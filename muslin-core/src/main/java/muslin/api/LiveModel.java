package muslin.api;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import muslin.cluster.Cluster;
import muslin.engine.Engine;
import muslin.live.FabricDirectory;
import muslin.live.Installation;
import muslin.live.LiveFabric;
import org.jspecify.annotations.Nullable;

/** Time follows the wall clock, and programs can attach. */
final class LiveModel extends Model {
    /** Waking a sleeping thread takes longer than most completions do. */
    private static final long SPIN_NS = 200_000;

    /** How often a sleeping thread looks whether the fabric has been closed. */
    private static final long NAP_NS = 100_000_000;

    private final LiveFabric live;
    private final Installation installation;
    private boolean unpacked;

    LiveModel(Cluster cluster) {
        // The launcher passes over names like this one when it looks for the user's fabric.
        String name = "run." + Integer.toHexString(new SplittableRandom().nextInt());
        try {
            installation = Installation.in(FabricDirectory.pathOf(name).resolve("bundle"));
            live = LiveFabric.start(name, cluster, null, installation);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure.getMessage(), failure);
        } catch (InterruptedException interrupted) {
            throw interruption();
        }
    }

    synchronized ProcessBuilder command(String host, List<String> words) {
        try {
            if (!unpacked) {
                installation.unpack();
                unpacked = true;
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure.getMessage(), failure);
        }
        var command = new ArrayList<>(live.onHost(host));
        command.addAll(words);
        return new ProcessBuilder(command);
    }

    InetAddress address(String host) {
        try {
            return InetAddress.getByAddress(
                    ByteBuffer.allocate(Integer.BYTES).putInt(live.ipv4(host)).array());
        } catch (UnknownHostException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    <T> T own(Function<Cluster, T> function) {
        return live.call(function);
    }

    @Override
    void ring(Runnable doorbell) {
        live.ring(doorbell);
    }

    @Override
    <T> @Nullable T await(Inbox<T> inbox, long timeoutPs) {
        long timeoutNs = timeoutPs / Engine.NANOSECOND;
        long startNs = System.nanoTime();
        try {
            while (true) {
                checkOpen();
                long waitedNs = System.nanoTime() - startNs;
                if (waitedNs < SPIN_NS) {
                    letWorkerIn();
                } else {
                    inbox.nap(Math.min(NAP_NS, timeoutNs - waitedNs));
                }
                T item = inbox.poll();
                if (item != null || waitedNs >= timeoutNs) {
                    return item;
                }
            }
        } catch (InterruptedException interrupted) {
            throw interruption();
        }
    }

    /** The worker that a doorbell wakes shares the caller's core. */
    @SuppressWarnings("ThreadPriorityCheck")
    private static void letWorkerIn() {
        Thread.yield();
    }

    @Override
    void stop() {
        // A test that has timed out is interrupted, and its fabric must still go.
        boolean wasInterrupted = Thread.interrupted();
        try {
            live.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure.getMessage(), failure);
        } catch (InterruptedException interrupted) {
            throw interruption();
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static MuslinException interruption() {
        Thread.currentThread().interrupt();
        return new MuslinException("the thread was interrupted");
    }
}
