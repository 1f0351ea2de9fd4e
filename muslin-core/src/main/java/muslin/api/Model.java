package muslin.api;

import java.time.Duration;
import java.util.function.Function;
import muslin.cluster.Cluster;
import muslin.text.Times;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** A cluster, and the way in which its time passes. */
abstract class Model {
    /** Work for the model's owner. */
    interface Task<T> {
        T run(Cluster cluster) throws VerbsException;
    }

    /** Work without a result. */
    interface Step {
        void run(Cluster cluster) throws VerbsException;
    }

    private volatile boolean closed;

    final <T> T call(Task<T> task) {
        checkOpen();
        return own(cluster -> {
            try {
                return task.run(cluster);
            } catch (VerbsException refusal) {
                throw new MuslinException(refusal.getMessage());
            }
        });
    }

    final void run(Step step) {
        call(cluster -> {
            step.run(cluster);
            return cluster;
        });
    }

    /** Whatever a closed fabric held has gone with it. */
    final void release(Step step) {
        if (!closed) {
            run(step);
        }
    }

    final void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the fabric is closed");
        }
    }

    final boolean isClosed() {
        return closed;
    }

    final void close() {
        closed = true;
        stop();
    }

    abstract <T> T own(Function<Cluster, T> function);

    /** Has the model's owner run the doorbell, and does not wait for that. */
    abstract void ring(Runnable doorbell);

    /** Lets time pass until the inbox has something to take. Null if nothing came. */
    abstract <T> @Nullable T await(Inbox<T> inbox, long timeoutPs);

    abstract void stop();

    static long picoseconds(Duration time) {
        return Times.picoseconds(time);
    }
}
