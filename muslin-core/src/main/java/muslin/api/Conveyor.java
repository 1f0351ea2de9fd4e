package muslin.api;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * A bounded queue from one thread at a time to another. A cache line that changes cores costs as much as a hop of a
 * packet, so each side has its counts on lines of its own, and reads the other's only when it has run out.
 */
final class Conveyor<T> {
    private static final int LINE = 16;
    private static final int ADDED = LINE;
    private static final int SEEN_FREED = 2 * LINE;
    private static final int FREED = 3 * LINE;
    private static final int TAKEN = 4 * LINE;
    private static final int SEEN_ADDED = TAKEN + 1;

    private final AtomicLongArray counts = new AtomicLongArray(5 * LINE);
    private final int capacity;
    private final List<@Nullable T> slots;

    Conveyor(int capacity) {
        this.capacity = capacity;
        slots = new ArrayList<>(Collections.<@Nullable T>nCopies(Integer.highestOneBit(2 * capacity - 1), null));
    }

    int capacity() {
        return capacity;
    }

    /** False if there is no room. */
    boolean add(T item) {
        long added = counts.getPlain(ADDED);
        if (added - counts.getPlain(SEEN_FREED) == capacity) {
            counts.setPlain(SEEN_FREED, counts.getAcquire(FREED));
            if (added - counts.getPlain(SEEN_FREED) == capacity) {
                return false;
            }
        }
        slots.set(slotOf(added), item);
        counts.set(ADDED, added + 1);
        return true;
    }

    /** How many items have not been taken. Any thread may ask. */
    int size() {
        long taken = counts.getAcquire(TAKEN);
        return (int) (counts.get(ADDED) - taken);
    }

    /** The oldest item, which takes up room until {@link #free} is called for it. */
    @Nullable
    T take() {
        long taken = counts.getPlain(TAKEN);
        if (taken >= counts.getPlain(SEEN_ADDED)) {
            counts.setPlain(SEEN_ADDED, counts.get(ADDED));
            if (taken == counts.getPlain(SEEN_ADDED)) {
                return null;
            }
        }
        T item = slots.get(slotOf(taken));
        counts.setRelease(TAKEN, taken + 1);
        return item;
    }

    void free() {
        counts.setRelease(FREED, counts.getPlain(FREED) + 1);
    }

    /** For the taking side. */
    void clear() {
        counts.set(TAKEN, counts.get(ADDED));
        counts.set(FREED, counts.getPlain(TAKEN));
    }

    private int slotOf(long count) {
        return (int) count & (slots.size() - 1);
    }
}
