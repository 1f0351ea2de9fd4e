package muslin.engine;

import org.jspecify.annotations.Nullable;

/**
 * The event queue and the model's clock. Whoever calls {@link #runUntil} decides how fast time passes.
 *
 * <p>The clock wraps, so times are compared by their difference, which is right within 106 days. A time that may be kept
 * for longer goes through {@link #leftPs}, or is taken from {@link #elapsedNs}.
 */
public final class Engine {
    public static final long NANOSECOND = 1_000;
    public static final long MICROSECOND = 1_000 * NANOSECOND;
    public static final long MILLISECOND = 1_000 * MICROSECOND;
    public static final long SECOND = 1_000 * MILLISECOND;

    /** What {@link #untilNextEventPs} gives when nothing is scheduled. */
    public static final long NEVER = Long.MAX_VALUE;

    private static final long SOON_PS = 20 * MICROSECOND;

    /** Up to so many events a heap is the faster, since it stays in the cache. */
    private static final int SHALLOW_HEAP = 32;

    // Timers are many and rarely fire. Kept apart, they do not deepen the heap that every packet passes through.
    private final EventHeap soon = new EventHeap();
    private final EventHeap later = new EventHeap();
    private final EventLine line = new EventLine();
    private final Journal journal = new Journal(this);
    /** Made when first needed. */
    private @Nullable EventWheel wheel;

    private long nowPs;
    private long scheduled;

    /** A time that the clock cannot have lapped, and how long after the start that was. */
    private long markPs;

    private long markNs;

    public Engine() {
        this(0);
    }

    public Engine(long startPs) {
        nowPs = startPs;
        markPs = startPs;
    }

    public long nowPs() {
        return nowPs;
    }

    /** Since the engine was made. This does not wrap. */
    public long elapsedNs() {
        return markNs + Long.divideUnsigned(nowPs - markPs, NANOSECOND);
    }

    /** What is left of a span that is no longer than given, and that may have ended any time ago. */
    public long leftPs(long endPs, long longestPs) {
        long leftPs = endPs - nowPs;
        return leftPs > 0 && leftPs <= longestPs ? leftPs : 0;
    }

    public Journal journal() {
        return journal;
    }

    /** Schedules the event, or moves it if it is already scheduled. */
    public void schedule(Event event, long atPs) {
        long delayPs = atPs - nowPs;
        stamp(event, atPs);
        if (wheel == null && soon.size() >= SHALLOW_HEAP) {
            wheel = new EventWheel();
        }
        if (wheel != null && delayPs < EventWheel.REACH_PS && (wheel.first() != null || soon.size() >= SHALLOW_HEAP)) {
            wheel.add(event);
        } else {
            (delayPs < SOON_PS ? soon : later).add(event);
        }
    }

    /** As {@link #schedule}, and cheaper for as long as all callers give the same delay. */
    public void scheduleInLine(Event event, long delayPs) {
        if (line.takes(nowPs + delayPs)) {
            stamp(event, nowPs + delayPs);
            line.add(event);
        } else {
            schedule(event, nowPs + delayPs);
        }
    }

    private void stamp(Event event, long atPs) {
        check(atPs - nowPs >= 0, "an event was scheduled in the past");
        cancel(event);
        event.timePs = atPs;
        event.sequence = scheduled++;
    }

    /** Makes the event fire at the given time at the latest. */
    public void scheduleBy(Event event, long atPs) {
        if (event.queue == null || atPs - event.timePs < 0) {
            schedule(event, atPs);
        }
    }

    public void cancel(Event event) {
        if (event.queue != null) {
            event.queue.remove(event);
        }
    }

    public long untilNextEventPs() {
        Event next = next();
        return next == null ? NEVER : next.timePs - nowPs;
    }

    /**
     * Fires the events due by the limit, but no more than the budget.
     *
     * @return whether the clock reached the limit
     */
    public boolean runUntil(long limitPs, int budget) {
        if (nowPs - markPs < 0) {
            long passedNs = elapsedNs() - markNs;
            markNs += passedNs;
            markPs += passedNs * NANOSECOND;
        }
        for (int left = budget; left > 0; left--) {
            Event next = next();
            if (next == null || next.timePs - limitPs > 0) {
                if (limitPs - nowPs > 0) {
                    nowPs = limitPs;
                }
                return true;
            }
            cancel(next);
            nowPs = next.timePs;
            next.fire();
        }
        return false;
    }

    /** Virtual time: jumps from event to event. */
    public void advance(long durationPs) {
        long limitPs = nowPs + durationPs;
        boolean reached = false;
        while (!reached) {
            reached = runUntil(limitPs, Integer.MAX_VALUE);
        }
    }

    /** Guards an invariant of the model. Bad input never gets here. */
    public void check(boolean holds, String violation) {
        if (!holds) {
            throw new IllegalStateException(violation + " at " + nowPs + " ps");
        }
    }

    private @Nullable Event next() {
        return earlier(
                earlier(soon.first(), later.first()), earlier(line.first(), wheel == null ? null : wheel.first()));
    }

    private static @Nullable Event earlier(@Nullable Event one, @Nullable Event other) {
        return one == null || (other != null && other.precedes(one)) ? other : one;
    }
}
