package muslin.text;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times with their units. */
public final class Times {
    private static final List<String> UNITS = List.of("ps", "ns", "us", "ms", "s");
    private static final long MINUTE_PS = 60_000_000_000_000L;

    /** Far below the 106 days that picoseconds can count. */
    private static final int LONGEST_DAYS = 30;

    /** A length of time that prints itself. */
    public record Span(double ps) {
        @Override
        public String toString() {
            return format(ps);
        }
    }

    private Times() {}

    /** Reads {@code 200ms}, {@code 1.5 s} and the like, in any letter case. */
    public static long parsePs(String text) {
        Matcher time = Pattern.compile("(\\d+(?:\\.\\d*)?|\\.\\d+)\\s*(?:([pnuµμm]?)s(?:ec)?|(min|h))")
                .matcher(text.strip().toLowerCase(Locale.ROOT));
        if (text.strip().equals("0")) {
            return 0;
        }
        if (!time.matches()) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a time: give a number and one of ns, us, ms, s, min, h, as in 200ms");
        }
        double unitPs = time.group(3) != null
                ? MINUTE_PS * (time.group(3).equals("h") ? 60 : 1)
                : Math.pow(1000, UNITS.indexOf(time.group(2).replaceAll("[µμ]", "u") + "s"));
        double ps = Double.parseDouble(time.group(1)) * unitPs;
        if (ps > LONGEST_DAYS * 24.0 * 60 * MINUTE_PS) {
            throw new IllegalArgumentException("'" + text + "' is longer than " + LONGEST_DAYS + " days");
        }
        return Math.round(ps);
    }

    public static long picoseconds(Duration time) {
        if (time.isNegative() || time.compareTo(Duration.ofDays(LONGEST_DAYS)) > 0) {
            throw new IllegalArgumentException("a time must be from 0 to " + LONGEST_DAYS + " days, not " + time);
        }
        return time.toNanos() * 1000;
    }

    /** Every digit, in the largest unit that leaves a whole number. */
    public static String exact(long ps) {
        int unit = 0;
        long amount = ps;
        while (amount % 1000 == 0 && unit < UNITS.size() - 1) {
            amount /= 1000;
            unit++;
        }
        return amount + UNITS.get(unit);
    }

    /** Three significant digits, in the unit that fits. */
    public static String format(long ps) {
        return format((double) ps);
    }

    /** For a time that may be longer than a long can count. */
    public static String format(double ps) {
        int unit = 0;
        double amount = ps;
        while (amount >= 999.5 && unit < UNITS.size() - 1) {
            amount /= 1000;
            unit++;
        }
        return Amounts.rounded(amount, 3) + " " + UNITS.get(unit);
    }
}
