package muslin.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sun.misc.Signal;

/** The terminal of a command that fills it. While it is open, keys do not show, and q interrupts the command. */
public final class Screen implements AutoCloseable {
    /** Lines wrap again, the cursor shows, and what the terminal had before is back. */
    public static final String LEAVE = "\033[?7h\033[?25h\033[?1049l";

    private static final String ENTER = "\033[?1049h\033[?25l\033[?7l";

    private final String settings;

    public Screen() throws IOException, InterruptedException {
        settings = stty("-g");
        stty("-echo", "-icanon", "susp", "undef");
        Thread.ofPlatform().daemon().start(Screen::awaitQuit);
    }

    public static boolean isPresent() {
        return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent()
                && !"dumb".equals(System.getenv("TERM"));
    }

    /** Fits any size: long lines do not wrap, and those past the bottom land on the last, which is then replaced. */
    public static String filledWith(String text) {
        return ENTER + "\033[H\033[2K" + text.replace("\n", "\033[E\033[2K") + "\033[J\033[999H\033[2Kq quits";
    }

    private static void awaitQuit() {
        try {
            int key;
            do {
                key = System.in.read();
            } while (key >= 0 && key != 'q' && key != 'Q');
        } catch (IOException hungUp) {
            // That is a reason to quit, too.
        }
        Signal.raise(new Signal("INT"));
    }

    private static String stty(String... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of("stty"));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .inheritIO()
                .redirectOutput(ProcessBuilder.Redirect.PIPE)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        if (process.waitFor() != 0) {
            throw new IOException("the terminal cannot be set up: give --count");
        }
        return output;
    }

    @Override
    public void close() throws IOException {
        try {
            stty(settings);
        } catch (InterruptedException interrupted) {
            throw new IOException(interrupted);
        }
    }
}
