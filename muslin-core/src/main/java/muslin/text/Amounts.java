package muslin.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes and data rates with their units. */
public final class Amounts {
    private static final String NUMBER = "(\\d{1,20}(?:\\.\\d{0,20})?|\\.\\d{1,20})\\s*";
    private static final Pattern SIZE = Pattern.compile(NUMBER + "(?:([KMGT])(I?))?B(?:YTES?)?");
    private static final Pattern RATE = Pattern.compile(NUMBER + "([KMGT])(?:BPS|B/S|BIT/S|BIT)?");
    private static final String PREFIXES = "KMGT";
    private static final long MOST_BYTES = 1_000_000_000_000_000L;

    private Amounts() {}

    /** Reads {@code 100B}, {@code 2MB}, {@code 1.5 GiB} and the like, in any letter case. */
    public static long parseBytes(String text) {
        Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            throw new IllegalArgumentException("'" + text
                    + "' is not a size: give a number and one of B, kB, MB, GB, TB, KiB, MiB, GiB, TiB, as in 2MB");
        }
        double unit = size.group(2) == null
                ? 1
                : Math.pow(size.group(3).isEmpty() ? 1000 : 1024, PREFIXES.indexOf(size.group(2)) + 1);
        long bytes = Math.round(Double.parseDouble(size.group(1)) * unit);
        if (bytes < 1 || bytes > MOST_BYTES) {
            throw new IllegalArgumentException("a size must be from 1B to 1000TB, not '" + text + "'");
        }
        return bytes;
    }

    /** Reads {@code 10G}, {@code 500 Mb/s} and the like. They are bits, so {@code GB/s} is refused. */
    public static double parseGbps(String text) {
        Matcher rate = RATE.matcher(text.strip().toUpperCase(Locale.ROOT));
        double gbps = rate.matches() && !text.matches(".*B(/s|ps)\\s*")
                ? Double.parseDouble(rate.group(1)) * Math.pow(1000, PREFIXES.indexOf(rate.group(2)) - 2)
                : 0;
        if (gbps < 1e-6) {
            throw new IllegalArgumentException("'" + text
                    + "' is not a rate: give bits a second, from 1k up, with one of k, M, G, T, as in 10G or 500Mb/s");
        }
        return gbps;
    }

    /** Three significant digits, in the decimal unit that fits. */
    public static String formatBytes(long bytes) {
        int unit = 0;
        double amount = (double) bytes;
        while (amount >= 999.5 && unit < PREFIXES.length()) {
            amount /= 1000;
            unit++;
        }
        return rounded(amount, 3) + " " + List.of("B", "kB", "MB", "GB", "TB").get(unit);
    }

    public static String formatGbps(double gbps) {
        return rounded(gbps, 4) + " Gb/s";
    }

    public static String rounded(double amount, int digits) {
        return new BigDecimal(amount, new MathContext(digits))
                .stripTrailingZeros()
                .toPlainString();
    }
}
