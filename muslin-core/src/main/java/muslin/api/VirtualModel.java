package muslin.api;

import java.util.concurrent.Semaphore;
import java.util.function.Function;
import muslin.cluster.Cluster;
import muslin.engine.Engine;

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
    synchronized boolean await(Semaphore permits, long timeoutPs) {
        Engine engine = cluster.engine();
        long limitPs = engine.nowPs() + (timeoutPs == 0 ? POLL_PS : timeoutPs);
        while (!permits.tryAcquire()) {
            if (engine.runUntil(limitPs, 1)) {
                return false;
            }
        }
        return true;
    }

    @Override
    void stop() {}
}
