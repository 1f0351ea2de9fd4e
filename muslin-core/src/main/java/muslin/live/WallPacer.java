package muslin.live;

import java.util.List;
import java.util.function.BooleanSupplier;
import muslin.engine.Engine;

/**
 * Lets model time pass no faster than the wall clock. When the model cannot keep up, or the process was paused, the
 * time is lost instead of made up: racing to catch up would burn through timeouts that wait for real programs.
 */
final class WallPacer {
    /** Enough to even out the loss of a time slice, so that a slow link still delivers its rate. */
    private static final long CATCH_UP_PS = 10 * Engine.MILLISECOND;

    /** How many events run between two looks at the programs' mailboxes. */
    private static final int SLICE_EVENTS = 128;

    /** How often a braked model looks whether it may go on. */
    private static final long BRAKED_NS = 200_000;

    /** An idle fabric wakes once a day, since picoseconds cannot count a sleep of any length. */
    private static final long LONGEST_SLEEP_NS = 86_400_000_000_000L;

    /** While any of them holds, model time stands still. Programs and commands are still served. */
    volatile List<BooleanSupplier> brakes = List.of();

    private final Engine engine;
    private long lastNs = System.nanoTime();

    /** The model time that the wall clock allows. */
    private long allowedPs;

    WallPacer(Engine engine) {
        this.engine = engine;
        allowedPs = engine.nowPs();
    }

    /** Runs a slice of the events that are due. Returns how long the next one is away, 0 if it is due too. */
    long advance(long nowNs) {
        long elapsedPs = Math.min(nowNs - lastNs, 2 * LONGEST_SLEEP_NS) * Engine.NANOSECOND;
        lastNs = nowNs;
        if (isBraked()) {
            return BRAKED_NS;
        }
        allowedPs += elapsedPs;
        long aheadPs = allowedPs - engine.nowPs();
        long untilNextPs = engine.untilNextEventPs();
        if (untilNextPs < aheadPs - CATCH_UP_PS) {
            allowedPs = engine.nowPs() + untilNextPs + CATCH_UP_PS;
        }
        if (!engine.runUntil(allowedPs, SLICE_EVENTS)) {
            return 0;
        }
        return Math.min(engine.untilNextEventPs() / Engine.NANOSECOND, LONGEST_SLEEP_NS);
    }

    private boolean isBraked() {
        List<BooleanSupplier> now = brakes;
        for (int i = 0; i < now.size(); i++) {
            if (now.get(i).getAsBoolean()) {
                return true;
            }
        }
        return false;
    }
}
