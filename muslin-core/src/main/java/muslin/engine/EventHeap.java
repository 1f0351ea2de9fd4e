package muslin.engine;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A binary heap whose events know their slot, so that any of them can be removed. */
final class EventHeap implements EventQueue {
    private Event[] events = new Event[64];
    private int size;

    @Nullable
    Event first() {
        return size == 0 ? null : events[0];
    }

    int size() {
        return size;
    }

    void add(Event event) {
        if (size == events.length) {
            events = Arrays.copyOf(events, size * 2);
        }
        event.queue = this;
        rise(event, size++);
    }

    @SuppressWarnings("NullAway") // Slots beyond the size are never read.
    @Override
    public void remove(Event event) {
        event.queue = null;
        Event last = events[--size];
        events[size] = null;
        if (event.slot < size) {
            rise(last, sink(last, event.slot));
        }
    }

    private int sink(Event event, int from) {
        int slot = from;
        for (int child = 2 * slot + 1; child < size; child = 2 * slot + 1) {
            if (child + 1 < size && events[child + 1].precedes(events[child])) {
                child++;
            }
            if (!events[child].precedes(event)) {
                break;
            }
            place(events[child], slot);
            slot = child;
        }
        return slot;
    }

    private void rise(Event event, int from) {
        int slot = from;
        while (slot > 0 && event.precedes(events[(slot - 1) >> 1])) {
            place(events[(slot - 1) >> 1], slot);
            slot = (slot - 1) >> 1;
        }
        place(event, slot);
    }

    private void place(Event event, int slot) {
        events[slot] = event;
        event.slot = slot;
    }
}
