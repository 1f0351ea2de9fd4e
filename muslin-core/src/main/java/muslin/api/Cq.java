package muslin.api;

import java.time.Duration;
import java.util.Optional;
import java.util.stream.Collectors;
import muslin.engine.Engine;
import muslin.text.Times;
import muslin.transport.CompletionQueue;
import muslin.transport.VerbsException;
import muslin.transport.WorkRequest;
import org.jspecify.annotations.Nullable;

/** A completion queue. In virtual time, waiting on it is what makes time pass. */
public final class Cq implements AutoCloseable {
    private static final long PATIENCE_PS = 10 * Engine.SECOND;

    final CompletionQueue queue = new CompletionQueue(this::add);

    private final Device device;
    private final Inbox<Completion> completions;
    private volatile boolean closed;

    Cq(Device device, int capacity) {
        this.device = device;
        completions = new Inbox<>(capacity);
    }

    private boolean add(WorkRequest completed) {
        return completions.add(Completion.of(completed));
    }

    /** The oldest completion, if there is one. In virtual time a look at an empty queue takes up to 1 µs. */
    public Optional<Completion> poll() {
        return Optional.ofNullable(next(0));
    }

    /** The oldest completion, if one comes in time. A live fabric's wait goes by the wall clock. */
    public Optional<Completion> poll(Duration timeout) {
        return Optional.ofNullable(next(Model.picoseconds(timeout)));
    }

    /**
     * Waits for the oldest completion, which may be that of a failure.
     *
     * @throws MuslinException with the fabric's explanations, if none comes in ten seconds
     */
    public Completion take() {
        Completion completion = next(PATIENCE_PS);
        if (completion == null) {
            throw new MuslinException(device.model.call(cluster -> Incident.of(cluster, null)).stream()
                    .map(incident -> "\n" + incident)
                    .collect(Collectors.joining("", "no completion came in " + Times.format(PATIENCE_PS), "")));
        }
        return completion;
    }

    private @Nullable Completion next(long timeoutPs) {
        device.model.checkOpen();
        if (closed) {
            throw new IllegalStateException("the CQ is closed");
        }
        Completion waiting = completions.poll();
        return waiting != null ? waiting : device.model.await(completions, timeoutPs);
    }

    void destroy() throws VerbsException {
        queue.requireUnused("CQ");
        closed = true;
    }

    /**
     * Destroys the queue.
     *
     * @throws MuslinException if a QP still uses it
     */
    @Override
    public void close() {
        device.release(this);
    }
}
