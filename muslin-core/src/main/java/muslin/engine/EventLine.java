package muslin.engine;

import org.jspecify.annotations.Nullable;

/** Events that were scheduled in their firing order, as those of one fixed delay are. They need no sorting. */
@SuppressWarnings({"NullAway", "ReferenceEquality"}) // An event's links are set for as long as it is in the line.
final class EventLine implements EventQueue {
    private @Nullable Event first;
    private @Nullable Event last;

    @Nullable
    Event first() {
        return first;
    }

    boolean takes(long timePs) {
        return last == null || timePs - last.timePs >= 0;
    }

    void add(Event event) {
        event.queue = this;
        event.later = null;
        if (last == null) {
            first = event;
        } else {
            last.later = event;
        }
        last = event;
    }

    /** Quick for the first, and the others are hardly ever cancelled. */
    @Override
    public void remove(Event event) {
        event.queue = null;
        Event before = null;
        for (Event each = first; each != event; each = each.later) {
            before = each;
        }
        if (before == null) {
            first = event.later;
        } else {
            before.later = event.later;
        }
        if (last == event) {
            last = before;
        }
    }
}
