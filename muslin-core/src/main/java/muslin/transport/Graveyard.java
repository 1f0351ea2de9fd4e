package muslin.transport;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import muslin.engine.Engine;
import muslin.text.Times;
import org.jspecify.annotations.Nullable;

/** When the latest few keys or QP numbers went out of use. */
final class Graveyard {
    private static final int REMEMBERED = 4096;

    private final Engine engine;
    private @Nullable SequencedMap<Integer, Long> endPs;

    Graveyard(Engine engine) {
        this.engine = engine;
    }

    void bury(int number) {
        if (endPs == null) {
            endPs = new LinkedHashMap<>();
        }
        endPs.putLast(number, engine.nowPs());
        if (endPs.size() > REMEMBERED) {
            endPs.pollFirstEntry();
        }
    }

    /** How long ago the number went, or null if it is not remembered. */
    Times.@Nullable Span age(int number) {
        Long thenPs = endPs == null ? null : endPs.get(number);
        return thenPs == null ? null : new Times.Span(engine.nowPs() - thenPs);
    }
}
