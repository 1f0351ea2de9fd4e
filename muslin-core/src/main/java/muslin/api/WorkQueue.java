package muslin.api;

import java.util.Objects;
import java.util.function.Consumer;
import muslin.transport.RequestRing;
import muslin.transport.WorkRequest;

/** A ring that any thread may post to while the model's owner fetches, as a program does in shared memory. */
final class WorkQueue<R extends WorkRequest> implements RequestRing<R> {
    private final String name;
    private final Conveyor<Consumer<R>> requests;

    WorkQueue(String name, int depth) {
        this.name = name;
        requests = new Conveyor<>(depth);
    }

    /** One thread at a time. */
    void post(Consumer<R> request) {
        if (!requests.add(request)) {
            throw new MuslinException(
                    "the %s queue is full, with %d requests: wait for a completion, or raise the depth"
                            .formatted(name, requests.capacity()));
        }
    }

    @Override
    public int waiting() {
        return requests.size();
    }

    @Override
    public void fetch(R into) {
        Objects.requireNonNull(requests.take()).accept(into);
    }

    @Override
    public void release() {
        requests.free();
    }

    @Override
    public void clear() {
        requests.clear();
    }
}
