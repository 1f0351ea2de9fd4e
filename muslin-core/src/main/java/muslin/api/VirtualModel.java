package muslin.api;

import java.util.function.Function;
import muslin.cluster.Cluster;
import muslin.engine.Engine;
import org.jspecify.annotations.Nullable;

/** Time passes only while a caller waits, and jumps from event to event. */
final class VirtualModel extends Model {
    /** What a look at an empty queue costs, so that a loop of them ends. */
    private static final long POLL_PS = Engine.MICROSECOND;

    private final Cluster cluster;

    VirtualModel(Cluster cluster) {
        this.cluster = cluster;
    }

    @Override
    synchronized <T> T own(Function<Cluster, T> function) {
        return function.apply(cluster);
    }

    @Override
    synchronized void ring(Runnable doorbell) {
        doorbell.run();
    }

    @Override
    synchronized <T> @Nullable T await(Inbox<T> inbox, long timeoutPs) {
        Engine engine = cluster.engine();
        long limitPs = engine.nowPs() + (timeoutPs == 0 ? POLL_PS : timeoutPs);
        boolean expired = false;
        while (inbox.isEmpty() && !expired) {
            expired = engine.runUntil(limitPs, 1);
        }
        return inbox.poll();
    }

    @Override
    void stop() {}
}
