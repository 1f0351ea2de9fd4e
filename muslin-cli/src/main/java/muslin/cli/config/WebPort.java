package muslin.cli.config;

import java.util.Locale;
import java.util.OptionalInt;
import muslin.text.Numbers;

/** The port of the web page, as users give it. */
public final class WebPort {
    public static final int ANY = 0;

    private WebPort() {}

    public static int parse(String text) {
        return (int) Numbers.whole("the port", text, ANY, 65_535);
    }

    /** Of {@code --web} or its key, which also takes a switch's position. */
    static OptionalInt parseSetting(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "on", "yes" -> OptionalInt.of(ANY);
            case "false", "off", "no" -> OptionalInt.empty();
            default -> OptionalInt.of(parse(text));
        };
    }
}
