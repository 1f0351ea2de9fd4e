package muslin.engine;

import org.jspecify.annotations.Nullable;

/**
 * A calendar of the next few microseconds, for a fabric with thousands of packets under way. Each short span of time
 * has a ring of its events in firing order, so adding and removing cost the same however many there are.
 */
@SuppressWarnings({"NullAway", "ReferenceEquality"}) // An event's links are set for as long as it is in the wheel.
final class EventWheel implements EventQueue {
    private static final int SPAN_BITS = 6;
    private static final int SPANS = 1 << 16;

    /** It takes events that are less than this ahead. */
    static final long REACH_PS = (SPANS - 1L) << SPAN_BITS;

    /** Each span's last event, whose successor is the span's first. */
    private final Event[] lasts = new Event[SPANS];

    /** A bit for each span that has events, and a bit for each word of those that is not 0. */
    private final long[] spanBits = new long[SPANS / Long.SIZE];

    private final long[] wordBits = new long[SPANS / Long.SIZE / Long.SIZE];
    private @Nullable Event first;

    @Nullable
    Event first() {
        return first;
    }

    /** The event must be the latest to have been scheduled. */
    void add(Event event) {
        int span = spanOf(event);
        long timePs = event.timePs;
        Event last = lasts[span];
        event.queue = this;
        if (last == null) {
            event.earlier = event;
            event.later = event;
            lasts[span] = event;
            spanBits[span >> 6] |= 1L << span;
            wordBits[span >> 12] |= 1L << (span >> 6);
        } else {
            Event before = last;
            if (timePs - last.timePs >= 0) {
                lasts[span] = event;
            } else if (timePs - last.later.timePs >= 0) {
                do {
                    before = before.earlier;
                } while (timePs - before.timePs < 0);
            }
            event.earlier = before;
            event.later = before.later;
            event.later.earlier = event;
            before.later = event;
        }
        if (first == null || timePs - first.timePs < 0) {
            first = event;
        }
    }

    @Override
    public void remove(Event event) {
        int span = spanOf(event);
        Event later = event.later;
        event.queue = null;
        if (later == event) {
            lasts[span] = null;
            if ((spanBits[span >> 6] &= ~(1L << span)) == 0) {
                wordBits[span >> 12] &= ~(1L << (span >> 6));
            }
            if (first == event) {
                first = firstAfter(span);
            }
        } else {
            later.earlier = event.earlier;
            event.earlier.later = later;
            if (first == event) {
                first = later;
            } else if (lasts[span] == event) {
                lasts[span] = event.earlier;
            }
        }
        event.earlier = null;
        event.later = null;
    }

    private static int spanOf(Event event) {
        return (int) (event.timePs >> SPAN_BITS) & (SPANS - 1);
    }

    private @Nullable Event firstAfter(int span) {
        int word = span >> 6;
        long bits = spanBits[word] & (-1L << span);
        if (bits == 0) {
            word = nextWord((word + 1) & (spanBits.length - 1));
            if (word < 0) {
                return null;
            }
            bits = spanBits[word];
        }
        return lasts[word << 6 | Long.numberOfTrailingZeros(bits)].later;
    }

    /** The first word that is not 0, going round from the given one, or -1. */
    private int nextWord(int from) {
        long mask = -1L << from;
        for (int i = 0; i <= wordBits.length; i++) {
            int group = ((from >> 6) + i) & (wordBits.length - 1);
            long bits = wordBits[group] & mask;
            if (bits != 0) {
                return group << 6 | Long.numberOfTrailingZeros(bits);
            }
            mask = -1;
        }
        return -1;
    }
}
