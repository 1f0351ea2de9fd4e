package muslin.transport;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import muslin.engine.Engine;
import muslin.text.Times;
import org.jspecify.annotations.Nullable;

/** When the latest few keys or QP numbers went out of use. */
final class Graveyard {
    private static final int REMEMBERED = 512;

    private final Engine engine;
    private @Nullable SequencedMap<Integer, Long> endNs;

    Graveyard(Engine engine) {
        this.engine = engine;
    }

    void bury(int number) {
        if (endNs == null) {
            endNs = new LinkedHashMap<>();
        }
        endNs.putLast(number, engine.elapsedNs());
        if (endNs.size() > REMEMBERED) {
            endNs.pollFirstEntry();
        }
    }

    /** How long ago the number went, or null if it is not remembered. */
    Times.@Nullable Span age(int number) {
        Long thenNs = endNs == null ? null : endNs.get(number);
        return thenNs == null ? null : new Times.Span((double) (engine.elapsedNs() - thenNs) * Engine.NANOSECOND);
    }
}
