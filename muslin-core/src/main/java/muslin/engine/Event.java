package muslin.engine;

import org.jspecify.annotations.Nullable;

/** Something that happens at a model time. An event is reused, and is in the queue at most once. */
public abstract class Event {
    long timePs;
    long sequence;

    @Nullable
    EventQueue queue;

    /** Its place in a heap. */
    int slot;

    /** Its neighbours in a wheel. */
    @Nullable
    Event earlier;

    @Nullable
    Event later;

    protected abstract void fire();

    public final boolean isScheduled() {
        return queue != null;
    }

    /** Ties go to the event scheduled first, which makes a run repeatable. */
    final boolean precedes(Event other) {
        long lead = timePs - other.timePs;
        return lead < 0 || (lead == 0 && sequence < other.sequence);
    }
}
