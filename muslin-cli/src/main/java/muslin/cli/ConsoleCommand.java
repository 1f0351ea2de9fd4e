package muslin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import muslin.Fabric;
import muslin.cli.output.TextTable;
import muslin.cluster.console.Verb;
import muslin.engine.Engine;
import muslin.text.Times;
import muslin.text.UserFiles;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muslin console}. Its own process reads the lines, and hands the fabric one command at a time. */
@Command(
        description = "Take the commands of ibsim's console, from a terminal or a script.",
        footer = {
            "%nA script stops at its first mistake. 'Help' lists the commands.",
            "%nExamples:",
            "  muslin console -c 'Unlink \"switch1\"[3]'",
            "  muslin console flaps.txt"
        })
final class ConsoleCommand extends FabricCommand {
    private static final int MAX_NESTING = 16;
    private static final int MAX_SCRIPT_BYTES = 16 << 20;
    private static final int MAX_LINE_CHARACTERS = 4096;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "A script. Default: standard input.")
    @Nullable
    Path script;

    @Option(
            names = {"-c", "--command"},
            paramLabel = "LINE",
            description = "A command. It may be repeated.")
    List<String> commands = new ArrayList<>();

    private boolean hasQuit;

    ConsoleCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    void run(Fabric fabric, PrintWriter out) {
        String[] parts = split(commands.getFirst());
        Verb verb = Verb.parse(parts[0]);
        out.print(
                verb == Verb.ATTACHED
                        ? fabric.attachments().processes() + " processes are attached\n"
                        : fabric.console(verb, parts[1]));
    }

    private static String[] split(String line) {
        return new String[] {
            line.replaceFirst("(?s)[\\s\"].*", ""),
            line.replaceFirst("[^\\s\"]*", "").strip()
        };
    }

    @Override
    @SuppressWarnings("SystemConsoleNull") // Java 25 gives null again where there is no terminal.
    int forward() throws IOException, InterruptedException {
        name.connect().close();
        Console terminal = System.console();
        runLines("-c", commands.iterator(), 0);
        if (script != null) {
            runScript(script, 0);
        } else if (commands.isEmpty() && terminal != null) {
            converse(terminal);
        } else if (commands.isEmpty()) {
            var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            runLines(
                    "standard input",
                    Stream.generate(() -> nextLine(input))
                            .takeWhile(Objects::nonNull)
                            .iterator(),
                    0);
        }
        return 0;
    }

    /** Null at the end. A line might never end, so reading stops once it is too long. */
    private static @Nullable String nextLine(BufferedReader input) {
        var line = new StringBuilder();
        try {
            for (int next = input.read(); next != '\n' && line.length() <= MAX_LINE_CHARACTERS; next = input.read()) {
                if (next < 0) {
                    return line.isEmpty() ? null : line.toString();
                } else if (next == '\r') {
                    input.mark(1);
                    if (input.read() != '\n') {
                        input.reset();
                    }
                    break;
                }
                line.append((char) next);
            }
        } catch (IOException failure) {
            throw new IllegalArgumentException("standard input: cannot read it: " + failure.getMessage(), failure);
        }
        return line.toString();
    }

    private void converse(Console terminal) throws IOException, InterruptedException {
        while (!hasQuit) {
            try {
                runLine(Objects.requireNonNullElse(terminal.readLine("sim> "), "Quit"), 0);
            } catch (IllegalArgumentException mistake) {
                System.err.println("muslin: " + mistake.getMessage());
            }
        }
    }

    private void runScript(Path file, int depth) throws IOException, InterruptedException {
        if (depth > MAX_NESTING) {
            throw new IllegalArgumentException("scripts are nested more than " + MAX_NESTING + " deep");
        }
        runLines(
                file.toString(),
                UserFiles.readText(file, MAX_SCRIPT_BYTES).lines().iterator(),
                depth);
    }

    private void runLines(String source, Iterator<String> lines, int depth) throws IOException, InterruptedException {
        for (int number = 1; !hasQuit && lines.hasNext(); number++) {
            try {
                runLine(lines.next(), depth);
            } catch (IllegalArgumentException mistake) {
                throw new IllegalArgumentException(source + ":" + number + ": " + mistake.getMessage(), mistake);
            }
        }
    }

    private void runLine(String typed, int depth) throws IOException, InterruptedException {
        if (typed.length() > MAX_LINE_CHARACTERS) {
            throw new IllegalArgumentException("the line has more than " + MAX_LINE_CHARACTERS + " characters");
        }
        String line = typed.replace('\u00A0', ' ')
                .replaceAll("[“”]", "\"")
                .replaceFirst("^[\\s\uFEFF]*(sim>)?", "")
                .strip();

        if (line.startsWith("!")) {
            runScript(Path.of(line.substring(1).strip()), depth + 1);
        } else if (!line.isEmpty() && !line.startsWith("#")) {
            String[] parts = split(line);
            switch (Verb.parse(parts[0])) {
                case WAIT ->
                    Thread.sleep(
                            Duration.ofNanos(Times.parsePs(parts[1].replaceFirst("\\d$", "$0s")) / Engine.NANOSECOND));
                case HELP -> printHelp();
                case QUIT -> hasQuit = true;
                case START, VERBOSE -> {}
                default -> send(line);
            }
        }
    }

    private void send(String line) throws IOException {
        var errors = new ByteArrayOutputStream();
        try (SocketChannel channel = name.connect()) {
            if (ControlFrames.exchange(channel, List.of("console", "--command=" + line), System.out, errors) != 0) {
                throw new IllegalArgumentException(
                        errors.toString(UTF_8).replaceFirst("^muslin: ", "").strip());
            }
        }
    }

    private static void printHelp() {
        var table = new TextTable("COMMAND", "DOES");
        Stream.of(Verb.values()).forEach(verb -> table.add(verb.usage(), verb.purpose()));
        table.add("!FILE", "run the commands in a file");
        table.print(new PrintWriter(System.out, true, UTF_8));
    }
}
