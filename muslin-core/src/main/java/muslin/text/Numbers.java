package muslin.text;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers as users type them. */
public final class Numbers {
    private static final Pattern WHOLE = Pattern.compile("(-?\\d{1,30})|0[xX](\\p{XDigit}{1,30})");

    private Numbers() {}

    /** A whole number in the range, in decimal or with 0x. */
    public static long whole(String what, String text, long lowest, long highest) {
        Matcher number = WHOLE.matcher(text.strip());
        BigInteger value = !number.matches()
                ? null
                : number.group(1) != null ? new BigInteger(number.group(1)) : new BigInteger(number.group(2), 16);
        if (value == null || value.bitLength() > 63 || value.longValue() < lowest || value.longValue() > highest) {
            throw new IllegalArgumentException(what + " must be a whole number"
                    + (lowest == Long.MIN_VALUE ? "" : " from " + lowest)
                    + (highest == Long.MAX_VALUE ? "" : " to " + highest) + ", not '" + text + "'");
        }
        return value.longValue();
    }

    /** From 0 to 1, or from 0% to 100%. */
    public static double share(String what, String text) {
        Matcher number = Pattern.compile("((?:\\d+\\.?\\d*|\\.\\d+)(?:[eE]-?\\d+)?) ?(%?)")
                .matcher(text.strip());
        double value = number.matches()
                ? Double.parseDouble(number.group(1)) / (number.group(2).isEmpty() ? 1 : 100)
                : -1;
        if (value < 0 || value > 1) {
            throw new IllegalArgumentException(what + " must be from 0 to 1, as in 0.01 or 1%, not '" + text + "'");
        }
        return value;
    }
}
