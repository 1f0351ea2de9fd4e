package muslin.mgmt;

import muslin.adapter.Throttle;
import muslin.bits.Field;
import muslin.bits.Layout;
import org.jspecify.annotations.Nullable;

/**
 * An adapter's congestion setting, as a view of its {@link Throttle}. The dialects have the same fields in other
 * places: a header, and then an entry for each SL. An adapter always reacts by SL, never by QP.
 */
public record ThrottleSetting(
        Layout header,
        Field levelMap,
        Field byLevel,
        Layout entry,
        Field timer,
        Field increase,
        Field logThreshold,
        Field minimum) {
    public int bytes() {
        return header.bytes() + levelMap.width() * entry.bytes();
    }

    /** Applies what is asked, if anything, and fills in the blank reply. */
    public void answer(Throttle throttle, byte[] reply, byte @Nullable [] asked, int start) {
        int reacting = 0;
        for (int sl = 0; sl < levelMap.width(); sl++) {
            int at = start + header.bytes() + sl * entry.bytes();
            if (asked != null && (levelMap.get(asked, start) >> sl & 1) != 0) {
                throttle.setLevel(
                        sl,
                        new Throttle.Level(
                                timer.get(asked, at),
                                increase.get(asked, at),
                                logThreshold.get(asked, at),
                                minimum.get(asked, at)));
            }
            Throttle.Level level = throttle.level(sl);
            reacting |= level.equals(Throttle.Level.NONE) ? 0 : 1 << sl;
            timer.set(reply, at, level.timer());
            increase.set(reply, at, level.increase());
            logThreshold.set(reply, at, level.logThreshold());
            minimum.set(reply, at, level.minimum());
        }
        byLevel.set(reply, start, true);
        levelMap.set(reply, start, reacting);
    }
}
