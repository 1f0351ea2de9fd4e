package muslin.cluster.files;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muslin.fabric.LinkRate;
import muslin.fabric.LinkSpeed;
import muslin.text.Numbers;
import org.jspecify.annotations.Nullable;

/** Reads the widths and speeds of links, as words such as {@code 4xEDR} or as PortInfo's masks. */
final class Rates {
    /**
     * The widths and speeds that ibsim enables on a port.
     *
     * @param width 0 if it is not given, and likewise the others
     */
    record Masks(int width, int speed, int extendedSpeed) {
        static final Masks NONE = new Masks(0, 0, 0);

        /** The name is {@code width}, {@code speed} or {@code extspeed}, or its first letter. */
        Masks with(String name, String text) {
            return switch (Character.toLowerCase(name.charAt(0))) {
                case 'w' -> new Masks((int) Numbers.whole("a mask of widths", text, 1, 31), speed, extendedSpeed);
                case 's' -> {
                    // ibnetdiscover prints 0 for the extended speeds, and ibsim takes that as QDR.
                    int mask = (int) Numbers.whole("a mask of speeds", text, 0, 7);
                    yield new Masks(width, mask == 0 ? LinkSpeed.QDR.baseCode() : mask, extendedSpeed);
                }
                default -> new Masks(width, speed, (int) Numbers.whole("a mask of extended speeds", text, 0, 15));
            };
        }

        /** The best that they allow, or null if they say nothing. */
        @Nullable
        LinkRate best() {
            if (equals(NONE)) {
                return null;
            }
            int lanes = IntStream.of(12, 8, 4, 2, 1)
                    .filter(each -> (LinkRate.of(each, LinkSpeed.SDR).widthCode() & width) != 0)
                    .findFirst()
                    .orElse(LinkRate.DEFAULT.width());
            return LinkRate.of(
                    lanes,
                    Stream.of(LinkSpeed.values())
                            .filter(each -> extendedSpeed != 0
                                    ? each.extendedCode() == Integer.highestOneBit(extendedSpeed)
                                    : each.baseCode() == Integer.highestOneBit(speed))
                            .findFirst()
                            .orElse(LinkRate.DEFAULT.speed()));
        }
    }

    private final Draft draft;
    private final Map<String, Optional<LinkRate>> known = new HashMap<>();

    Rates(Draft draft) {
        this.draft = draft;
    }

    /** Whether the word has the form of a width and a speed. ibnetdiscover prints {@code ?} for what it does not know. */
    static boolean isRate(String word) {
        int digits = 0;
        while (digits < word.length() && Character.isDigit(word.charAt(digits))) {
            digits++;
        }
        return word.startsWith("??")
                || (digits > 0 && !word.startsWith("0") && word.regionMatches(true, digits, "x", 0, 1));
    }

    /** Null for an unknown one, which gets a warning the first time. */
    @Nullable
    LinkRate named(Line line, String word) {
        return known.computeIfAbsent(word, _ -> {
                    try {
                        return Optional.of(LinkRate.parse(word));
                    } catch (IllegalArgumentException unknown) {
                        draft.warn(
                                line,
                                "'" + word + "' is not a width and a speed; links marked so run at "
                                        + LinkRate.DEFAULT);
                        return Optional.empty();
                    }
                })
                .orElse(null);
    }
}
