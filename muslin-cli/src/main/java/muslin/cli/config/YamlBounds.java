package muslin.cli.config;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/** Refuses a file before the library composes it, which it does recursively and with some 200 bytes for each value. */
final class YamlBounds {
    private static final int MAX_DEPTH = 32;
    /** The largest topology has about two thirds of it. An alias counts as what it stands for. */
    static final int MAX_VALUES = 6_000_000;

    /** A list or a mapping that has not ended yet. */
    private record Open(Optional<Anchor> anchor, long valuesBefore) {}

    private final ArrayDeque<Open> open = new ArrayDeque<>();
    private final Map<Anchor, Long> valuesOfAnchor = new HashMap<>();
    private long values;

    /** Throws an {@link IllegalArgumentException} at the first event that is too much. */
    void take(Event event) {
        switch (event) {
            case CollectionStartEvent start -> {
                open.push(new Open(start.getAnchor(), values++));
                // Until it ends, an alias of it would be a value that holds itself.
                start.getAnchor().ifPresent(anchor -> valuesOfAnchor.put(anchor, (long) MAX_VALUES));
            }
            case CollectionEndEvent _ -> {
                Open ended = open.pop();
                ended.anchor.ifPresent(anchor -> valuesOfAnchor.put(anchor, values - ended.valuesBefore));
            }
            case ScalarEvent scalar -> {
                values++;
                scalar.getAnchor().ifPresent(valuesOfAnchor::remove);
            }
            case AliasEvent alias -> values += valuesOfAnchor.getOrDefault(alias.getAlias(), 1L);
            default -> {}
        }
        checkDepth(open.size());
        if (values > MAX_VALUES) {
            throw new IllegalArgumentException(
                    "there are more than " + MAX_VALUES + " keys and values, counting what aliases stand for");
        }
    }

    static void checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("values are nested more than " + MAX_DEPTH + " deep");
        }
    }
}
