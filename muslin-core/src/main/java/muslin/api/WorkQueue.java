package muslin.api;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import muslin.transport.RequestRing;
import muslin.transport.WorkRequest;
import org.jspecify.annotations.Nullable;

/** A ring that any thread may post to while the model's owner fetches, as a program does in shared memory. */
final class WorkQueue<R extends WorkRequest> implements RequestRing<R> {
    private final String name;
    private final List<@Nullable Consumer<R>> slots;
    private final AtomicLong posted = new AtomicLong();
    private final AtomicLong released = new AtomicLong();
    private long fetched;

    WorkQueue(String name, int depth) {
        this.name = name;
        slots = new ArrayList<>(Collections.<@Nullable Consumer<R>>nCopies(depth, null));
    }

    synchronized void post(Consumer<R> request) {
        long next = posted.getPlain();
        if (next - released.getAcquire() == slots.size()) {
            throw new MuslinException(
                    "the %s queue is full, with %d requests: wait for a completion, or raise the depth"
                            .formatted(name, slots.size()));
        }
        slots.set((int) (next % slots.size()), request);
        posted.set(next + 1);
    }

    @Override
    public int waiting() {
        return (int) (posted.get() - fetched);
    }

    @Override
    public void fetch(R into) {
        Objects.requireNonNull(slots.get((int) (fetched++ % slots.size()))).accept(into);
    }

    @Override
    public void release() {
        released.setRelease(released.getPlain() + 1);
    }

    @Override
    public void clear() {
        fetched = posted.get();
        released.set(fetched);
    }
}
