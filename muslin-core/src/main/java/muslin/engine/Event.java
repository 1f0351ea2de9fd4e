package muslin.engine;

import org.jspecify.annotations.Nullable;

/** Something that happens at a model time. An event is reused, and is in the queue at most once. */
public abstract class Event {
    long timePs;
    long sequence;

    @Nullable
    EventHeap heap;

    int slot;

    protected abstract void fire();

    public final boolean isScheduled() {
        return heap != null;
    }

    /** Ties go to the event scheduled first, which makes a run repeatable. */
    final boolean precedes(Event other) {
        long lead = timePs - other.timePs;
        return lead < 0 || (lead == 0 && sequence < other.sequence);
    }
}
