package muslin.cluster.files;

import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * What follows the ids on a line of a net file. ibnetdiscover puts half of its facts into this comment:
 *
 * <pre>w=2  # lid 4 lmc 0 "description" lid 9 4xEDR</pre>
 *
 * @param quoted everything between the first quote and the last, since a description may hold any character
 */
record Remark(List<String> before, @Nullable String quoted, List<String> after) {
    static Remark of(String text) {
        int first = text.indexOf('"');
        int last = text.lastIndexOf('"');
        return first == last
                ? new Remark(words(text), null, List.of())
                : new Remark(
                        words(text.substring(0, first)),
                        text.substring(first + 1, last),
                        words(text.substring(last + 1)));
    }

    private static List<String> words(String text) {
        var words = new ArrayList<String>();
        for (var tokens = new StringTokenizer(text, " \t#"); tokens.hasMoreTokens(); ) {
            words.add(tokens.nextToken());
        }
        return words;
    }

    /** The word after the first such key: empty if the value is left out, and null if the key is. */
    static @Nullable String value(List<String> words, String key) {
        for (int i = 0; i < words.size(); i++) {
            if (words.get(i).equalsIgnoreCase(key)) {
                String next = i + 1 < words.size() ? words.get(i + 1) : "";
                return next.equalsIgnoreCase("lmc") || Rates.isRate(next) ? "" : next;
            }
        }
        return null;
    }

    List<String> unquoted() {
        var all = new ArrayList<>(before);
        all.addAll(after);
        return all;
    }
}
