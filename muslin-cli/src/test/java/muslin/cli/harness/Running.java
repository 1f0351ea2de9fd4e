package muslin.cli.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A started script. Every wait has a deadline, and a failure shows what the script printed. */
public final class Running {
    private static final int DEADLINE_S = 120;

    private final String script;
    private final Process process;
    private final Collector output;
    private final Collector errors;

    public Running(ProcessBuilder builder, String script) {
        this.script = script;
        try {
            process = builder.redirectInput(new File("/dev/null")).start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        output = new Collector(process.getInputStream());
        errors = new Collector(process.getErrorStream());
    }

    public static void await(BooleanSupplier condition, Supplier<String> what) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - startNs > TimeUnit.SECONDS.toNanos(DEADLINE_S)) {
                throw new AssertionError("gave up waiting for " + what.get());
            }
            LockSupport.parkNanos(5_000_000);
        }
    }

    public long pid() {
        return process.pid();
    }

    /** Once this is false, the output and the errors are complete. */
    public boolean isRunning() {
        return process.isAlive() || output.isAlive() || errors.isAlive();
    }

    public String output() {
        return output.text.toString(UTF_8);
    }

    public String errors() {
        return errors.text.toString(UTF_8);
    }

    public void awaitOutput(String text) {
        awaitWhileRunning(() -> output().contains(text), "'" + text + "'");
    }

    public void awaitListening(int port) {
        Pattern listener = Pattern.compile(":%04X 0+:0000 0A".formatted(port));
        awaitWhileRunning(() -> listener.matcher(tcpTables()).find(), "a listener on port " + port);
    }

    private static String tcpTables() {
        try {
            Path six = Path.of("/proc/net/tcp6");
            return Files.readString(Path.of("/proc/net/tcp")) + (Files.exists(six) ? Files.readString(six) : "");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void awaitWhileRunning(BooleanSupplier condition, String what) {
        await(() -> condition.getAsBoolean() || !output.isAlive(), () -> what + " from " + this);
        if (!condition.getAsBoolean()) {
            throw new AssertionError("no " + what + " from " + this);
        }
    }

    public int status() {
        try {
            if (process.waitFor(DEADLINE_S, TimeUnit.SECONDS)
                    && output.join(Duration.ofSeconds(DEADLINE_S))
                    && errors.join(Duration.ofSeconds(DEADLINE_S))) {
                return process.exitValue();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        throw new AssertionError("no end of " + this);
    }

    public String succeed() {
        if (status() != 0) {
            throw new AssertionError("status " + status() + " from " + this);
        }
        return output();
    }

    public void kill() {
        process.toHandle().destroyForcibly();
    }

    @Override
    public String toString() {
        return script + "\n" + output() + errors();
    }

    private static final class Collector extends Thread {
        final ByteArrayOutputStream text = new ByteArrayOutputStream();
        private final InputStream stream;

        Collector(InputStream stream) {
            this.stream = stream;
            setDaemon(true);
            start();
        }

        @Override
        public void run() {
            try (stream) {
                stream.transferTo(text);
            } catch (IOException closed) {
                text.writeBytes(closed.toString().getBytes(UTF_8));
            }
        }
    }
}
