package muslin.api;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What the model's owner leaves for any number of waiting threads. */
final class Inbox<T> {
    private final Conveyor<T> items;
    private final Object taking = new Object();
    private final AtomicInteger sleepers = new AtomicInteger();

    Inbox(int capacity) {
        items = new Conveyor<>(capacity);
    }

    /** False if there is no room. */
    boolean add(T item) {
        boolean added = items.add(item);
        if (sleepers.get() > 0) {
            synchronized (this) {
                notifyAll();
            }
        }
        return added;
    }

    boolean isEmpty() {
        return items.size() == 0;
    }

    @Nullable
    T poll() {
        synchronized (taking) {
            T item = items.take();
            if (item != null) {
                items.free();
            }
            return item;
        }
    }

    /** Sleeps while it is empty, but may wake early. */
    synchronized void nap(long timeoutNs) throws InterruptedException {
        sleepers.incrementAndGet();
        try {
            if (isEmpty()) {
                TimeUnit.NANOSECONDS.timedWait(this, timeoutNs);
            }
        } finally {
            sleepers.decrementAndGet();
        }
    }
}
