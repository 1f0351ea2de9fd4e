package muslin.text;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the valid names that are most like a wrong one. */
public final class Nearest {
    private static final int SHOWN = 3;

    /** Longer names are compared by their start, which bounds the work. */
    private static final int COMPARED = 64;

    private Nearest() {}

    /** The nearest few, as in {@code node1, node10, node11}. Equally near ones keep their order. */
    public static String to(String wrong, Collection<String> valid) {
        var distances = new LinkedHashMap<String, Integer>();
        valid.forEach(name -> distances.put(name, distance(comparable(wrong), comparable(name))));
        return distances.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .limit(SHOWN)
                .map(Map.Entry::getKey)
                .collect(Collectors.joining(", "));
    }

    /** The constant whose label the text is, in any letter case and with - or _. */
    public static <T> T choice(String what, String text, List<T> choices, Function<T, String> label) {
        for (T choice : choices) {
            if (isSame(label.apply(choice), text)) {
                return choice;
            }
        }
        List<String> labels = choices.stream().map(label).toList();
        throw new IllegalArgumentException("'" + text + "' is not " + what
                + (labels.size() > 4 * SHOWN
                        ? "; the nearest are " + to(text, labels)
                        : ": give one of " + String.join(", ", labels)));
    }

    /** As {@link #choice}, for an enum whose labels are its names. */
    public static <E extends Enum<E>> E constant(String what, String text, Class<E> type) {
        return choice(what, text, List.of(type.getEnumConstants()), Nearest::label);
    }

    /** {@code LINK_DOWN} is typed {@code link-down}. */
    public static String label(Enum<?> constant) {
        return comparable(constant.name());
    }

    /** Whether they differ only in letter case, or in - and _. */
    public static boolean isSame(String one, String other) {
        return comparable(one).equals(comparable(other));
    }

    private static String comparable(String name) {
        String plain = name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        return plain.substring(0, Math.min(plain.length(), COMPARED));
    }

    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int changed = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(changed, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[to.length()];
    }
}
