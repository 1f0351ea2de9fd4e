package muslin.fabric;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a link reports, and the time that a byte really takes on it. */
public record LinkRate(int width, LinkSpeed speed, long femtosecondsPerByte) {
    public static final LinkRate DEFAULT = of(4, LinkSpeed.HDR);

    /** Its lanes of 25 Gb/s go by the name EDR here, and those of 12.5 Gb/s by FDR. */
    public static final LinkRate OMNI_PATH = of(4, LinkSpeed.EDR);

    private static final double FEMTOSECONDS_PER_BYTE_AT_1_GBPS = 8e6;
    private static final double SLOWEST_GBPS = 0.001;
    private static final double FASTEST_GBPS = 1200;

    public static LinkRate of(int width, LinkSpeed speed) {
        return new LinkRate(width, speed, byteTime(width * speed.dataGbps));
    }

    private static long byteTime(double gbps) {
        return Math.round(FEMTOSECONDS_PER_BYTE_AT_1_GBPS / gbps);
    }

    /** Reads {@code 4xHDR}, {@code EDR} or a data rate such as {@code 100G}, in any letter case. */
    public static LinkRate parse(String text) {
        String upper = text.strip().toUpperCase(Locale.ROOT);
        Matcher named =
                Pattern.compile("(?:(1|2|4|8|12) ?X ?)?([SDQFEHNX]DR|FDR10)").matcher(upper);
        if (named.matches()) {
            return of(named.group(1) == null ? 4 : Integer.parseInt(named.group(1)), LinkSpeed.valueOf(named.group(2)));
        }
        Matcher rate = Pattern.compile("(\\d+(?:\\.\\d+)?) ?([GM])(?:BPS|B/S|BIT/S|BIT)?")
                .matcher(upper);
        double gbps = rate.matches()
                ? Double.parseDouble(rate.group(1)) / (rate.group(2).equals("G") ? 1 : 1000)
                : 0;
        if (gbps < SLOWEST_GBPS || gbps > FASTEST_GBPS) {
            throw new IllegalArgumentException("'" + text + "' is not a link speed: give a width (1x, 2x, 4x, 8x, 12x)"
                    + " and one of " + Arrays.toString(LinkSpeed.values())
                    + ", as in 4xHDR, or a rate from 1M to 1200G");
        }
        for (LinkSpeed speed : EnumSet.range(LinkSpeed.SDR, LinkSpeed.NDR)) {
            if (gbps <= 4 * speed.nominalGbps) {
                return new LinkRate(gbps <= LinkSpeed.SDR.nominalGbps ? 1 : 4, speed, byteTime(gbps));
            }
        }
        return new LinkRate(gbps <= 8 * LinkSpeed.NDR.nominalGbps ? 8 : 12, LinkSpeed.NDR, byteTime(gbps));
    }

    public long wireTimePs(int bytes) {
        return bytes * femtosecondsPerByte / 1000;
    }

    /** XmitWait counts in the time that one of the link's physical lanes takes for a byte. */
    public long tickPs() {
        return Math.round(femtosecondsPerByte * width / 1000.0);
    }

    /** This link with fewer or slower physical lanes. */
    public LinkRate degradedTo(int lanes, LinkSpeed slower) {
        double share = lanes * slower.dataGbps / (width * speed.dataGbps);
        return new LinkRate(lanes, slower, Math.round(femtosecondsPerByte / share));
    }

    /** What {@link #parse} reads as this rate. */
    public String spelling() {
        return width != 3 && equals(of(width, speed))
                ? toString()
                : new BigDecimal(FEMTOSECONDS_PER_BYTE_AT_1_GBPS / femtosecondsPerByte, new MathContext(4))
                                .stripTrailingZeros()
                                .toPlainString()
                        + "G";
    }

    public double nominalGbps() {
        return width * speed.nominalGbps;
    }

    /** The width as InfiniBand's PortInfo and verbs code it. They have no 3x, which gets a bit beyond theirs. */
    public int widthCode() {
        return switch (width) {
            case 1 -> 1;
            case 3 -> 32;
            case 4 -> 2;
            case 8 -> 4;
            case 12 -> 8;
            default -> 16;
        };
    }

    @Override
    public String toString() {
        return width + "x" + speed;
    }
}
