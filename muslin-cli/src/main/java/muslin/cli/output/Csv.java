package muslin.cli.output;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints rows as RFC 4180 has it. */
public final class Csv {
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\r\n]");

    private Csv() {}

    /** The first row's keys are the header. A null is an empty cell. */
    public static void print(Stream<Map<String, @Nullable Object>> rows, PrintWriter out) {
        Iterator<Map<String, @Nullable Object>> each = rows.iterator();
        for (boolean first = true; each.hasNext(); first = false) {
            Map<String, @Nullable Object> row = each.next();
            if (first) {
                printLine(row.keySet(), out);
            }
            printLine(row.values(), out);
        }
    }

    private static void printLine(Collection<? extends @Nullable Object> cells, PrintWriter out) {
        var line = new StringJoiner(",", "", "\n");
        for (Object cell : cells) {
            String text = cell instanceof Double figure
                    ? BigDecimal.valueOf(figure).toPlainString()
                    : Objects.toString(cell, "");
            line.add(NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text);
        }
        out.print(line);
    }
}
