package muslin.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Why something went wrong, in words. They are put together only if someone asks. */
public final class Cause {
    public static final Cause NONE = of("");

    private final String format;
    private final Object[] values;

    private Cause(String format, Object[] values) {
        this.format = format;
        this.values = values;
    }

    /** The values must never change: figures, strings, constants and other causes. */
    @SuppressWarnings("AnnotateFormatMethod")
    public static Cause of(String format, Object... values) {
        return new Cause(format, values);
    }

    /** Equal for two causes that differ only in their figures. */
    List<Object> pattern() {
        var parts = new ArrayList<Object>(List.of(format));
        for (Object value : values) {
            if (value instanceof String || value instanceof Enum || value instanceof Cause) {
                parts.add(value instanceof Cause inner ? inner.pattern() : value);
            }
        }
        return parts;
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, format, values);
    }
}
