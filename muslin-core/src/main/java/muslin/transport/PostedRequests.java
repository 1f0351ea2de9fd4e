package muslin.transport;

import java.util.ArrayDeque;
import java.util.function.Consumer;

/** A request ring for Java callers: each entry is a function that fills in a request. */
public final class PostedRequests<R extends WorkRequest> implements RequestRing<R> {
    private final ArrayDeque<Consumer<R>> waiting = new ArrayDeque<>();
    private final int capacity;
    private int occupied;

    public PostedRequests(int capacity) {
        this.capacity = capacity;
    }

    /** False if the ring is full. */
    public boolean post(Consumer<R> request) {
        if (occupied == capacity) {
            return false;
        }
        occupied++;
        return waiting.add(request);
    }

    @Override
    public int waiting() {
        return waiting.size();
    }

    @Override
    public void fetch(R into) {
        waiting.remove().accept(into);
    }

    @Override
    public void release() {
        occupied--;
    }

    @Override
    public void clear() {
        waiting.clear();
        occupied = 0;
    }
}
