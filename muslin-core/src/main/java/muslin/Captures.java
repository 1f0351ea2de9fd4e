package muslin;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import muslin.capture.Capture;
import muslin.cluster.Places;
import muslin.live.LiveFabric;
import org.jspecify.annotations.Nullable;

/** A fabric's captures. */
final class Captures {
    /** How long a stopping fabric waits for a reader that may never read again. The reader is told. */
    private static final long LAST_WRITE_MS = 5000;

    private final LiveFabric live;
    private final long epochNs = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    private final Set<Capture> running = new HashSet<>();

    Captures(LiveFabric live) {
        this.live = live;
    }

    /** With no place, of all hosts' ports. */
    Capture start(@Nullable String place, Capture.Options options) {
        Capture capture = live.call(cluster -> new Capture(
                cluster.engine(),
                epochNs,
                place != null ? new Places(cluster).links(place) : cluster.hostLinks(),
                options));
        synchronized (this) {
            running.add(capture);
            updateBrakes();
        }
        return capture;
    }

    long write(Capture capture, OutputStream out) throws IOException, InterruptedException {
        try {
            return capture.writeTo(out);
        } finally {
            synchronized (this) {
                running.remove(capture);
                updateBrakes();
                notifyAll();
            }
            live.callUnlessClosed(capture::detach);
        }
    }

    private void updateBrakes() {
        live.setBrakes(
                running.stream().<BooleanSupplier>map(each -> each::isBackedUp).toList());
    }

    synchronized void finish() throws InterruptedException {
        running.forEach(Capture::end);
        long deadlineMs = System.currentTimeMillis() + LAST_WRITE_MS;
        while (!running.isEmpty() && System.currentTimeMillis() < deadlineMs) {
            wait(100);
        }
    }
}
