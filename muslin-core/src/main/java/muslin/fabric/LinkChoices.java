package muslin.fabric;

import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a manager lets a port do when its link next trains. Widths and speeds are masks of PortInfo's codes. A port
 * supports what its cable does, and everything slower.
 */
public final class LinkChoices {
    private static final int[] WIDTHS = {12, 8, 4, 3, 2, 1};

    private final Port port;

    // What is switched off is kept, so that a new cable brings its own widths and speeds.
    private byte widthsOff;
    private byte speedsOff;
    private byte extendedSpeedsOff;

    LinkChoices(Port port) {
        this.port = port;
    }

    private LinkRate best() {
        Link link = port.link();
        return link == null ? port.rate() : link.fullRate();
    }

    /** InfiniBand's 2x came with HDR. */
    public int supportedWidths() {
        LinkRate best = best();
        if (port.layer().hasWidth(3)) {
            return IntStream.rangeClosed(1, best.width())
                    .map(LinkChoices::widthCode)
                    .sum();
        }
        int code = best.widthCode();
        boolean hasTwo = best.width() > 2 && best.speed().extendedCode() >= LinkSpeed.HDR.extendedCode();
        return (best.width() == 2 ? code | 1 : andBelow(code)) | (hasTwo ? widthCode(2) : 0);
    }

    public int supportedSpeeds() {
        return andBelow(best().speed().baseCode());
    }

    public int supportedExtendedSpeeds() {
        return andBelow(best().speed().extendedCode());
    }

    public int widths() {
        return supportedWidths() & ~widthsOff;
    }

    public int speeds() {
        return supportedSpeeds() & ~speedsOff;
    }

    public int extendedSpeeds() {
        return supportedExtendedSpeeds() & ~extendedSpeedsOff;
    }

    /** False, and nothing changes, unless all are supported, with a width and a basic speed among them. */
    public boolean enable(int widths, int speeds, int extendedSpeeds) {
        boolean valid = widths != 0
                && speeds != 0
                && ((widths & ~supportedWidths())
                                | (speeds & ~supportedSpeeds())
                                | (extendedSpeeds & ~supportedExtendedSpeeds()))
                        == 0;
        if (valid) {
            widthsOff = (byte) (supportedWidths() & ~widths);
            speedsOff = (byte) (supportedSpeeds() & ~speeds);
            extendedSpeedsOff = (byte) (supportedExtendedSpeeds() & ~extendedSpeeds);
        }
        return valid;
    }

    /** The best rate up to the limit that both ends allow, or null if they have none in common. */
    @Nullable
    LinkRate agreeWith(LinkChoices other, LinkRate limit) {
        if ((widthsOff | speedsOff | extendedSpeedsOff | other.widthsOff | other.speedsOff | other.extendedSpeedsOff)
                == 0) {
            return limit;
        }
        int common = widths() & other.widths();
        OptionalInt width = IntStream.of(WIDTHS)
                .filter(lanes -> lanes <= limit.width() && (common & widthCode(lanes)) != 0)
                .findFirst();
        // Of two speeds with the same codes, such as QDR and FDR10, the link keeps its own or takes the plainer.
        Optional<LinkSpeed> speed = Stream.concat(Stream.of(limit.speed()), Stream.of(LinkSpeed.values()))
                .filter(each -> each.dataGbps <= limit.speed().dataGbps && allows(each) && other.allows(each))
                .max(Comparator.comparingInt(LinkSpeed::extendedCode).thenComparingInt(LinkSpeed::baseCode));
        return width.isEmpty() || speed.isEmpty() ? null : limit.degradedTo(width.getAsInt(), speed.get());
    }

    private boolean allows(LinkSpeed speed) {
        return (speed.extendedCode() == 0 ? speeds() & speed.baseCode() : extendedSpeeds() & speed.extendedCode()) != 0;
    }

    public static int widthCode(int lanes) {
        return LinkRate.of(lanes, LinkSpeed.SDR).widthCode();
    }

    private static int andBelow(int bit) {
        return Math.max(0, 2 * bit - 1);
    }
}
