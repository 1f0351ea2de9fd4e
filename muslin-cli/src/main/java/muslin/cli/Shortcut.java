package muslin.cli;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.OptionalInt;

/**
 * Hands a command that the fabric's process parses anyway straight to it. Loading the parser here too would double the time
 * of commands that scripts call in loops.
 */
final class Shortcut {

    private Shortcut() {}

    /** The launcher says which commands these are. Empty if the command must take the usual way, which also words any failure to find the fabric. */
    static OptionalInt run(String[] arguments) {
        if (!Boolean.getBoolean("muslin.shortcut")) {
            return OptionalInt.empty();
        }
        var name = new FabricName();
        for (int i = 1; i < arguments.length; i++) {
            if (arguments[i].equals("--name") && i + 1 < arguments.length) {
                name.given = arguments[i + 1];
            } else if (arguments[i].startsWith("--name=")) {
                name.given = arguments[i].substring("--name=".length());
            }
        }
        try (SocketChannel channel = name.connect()) {
            return OptionalInt.of(ControlFrames.exchange(channel, List.of(arguments), System.out, System.err));
        } catch (IllegalArgumentException notFound) {
            return OptionalInt.empty();
        } catch (IOException failure) {
            System.err.println("muslin: " + failure.getMessage());
            return OptionalInt.of(1);
        }
    }
}
