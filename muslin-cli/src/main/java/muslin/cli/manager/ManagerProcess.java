package muslin.cli.manager;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import muslin.Fabric;
import muslin.cluster.Takeover;
import org.jspecify.annotations.Nullable;

/** A real subnet manager at work on a host. It ends with the fabric's process. */
public record ManagerProcess(Process process, Path log) {
    private static final long POLL_MS = 50;
    private static final int SHOWN_LINES = 8;
    private static final int SHOWN_PORTS = 5;

    /** For the first sweep, and then for the ports that it has left inactive. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final Duration PATIENCE_AFTER_SWEEP = Duration.ofSeconds(30);

    private interface Condition {
        boolean holds() throws IOException, InterruptedException;
    }

    /** How a manager is to be run. Its relative paths start from the directory. */
    public record Request(
            ManagerProgram program, String host, @Nullable Path config, List<String> arguments, Path directory) {}

    /** Returns when the subnet is Active. If another real manager has seen to that, this one may be on standby. */
    public static synchronized ManagerProcess start(Fabric fabric, Request request)
            throws IOException, InterruptedException {
        ManagerProgram program = request.program;
        String host = fabric.hostName(request.host);
        program.check(fabric.options());
        if (!Files.isExecutable(program.executable())) {
            throw new IllegalArgumentException(
                    program.executable() + " is missing; run: sudo apt-get install " + program.name());
        }
        Takeover before = fabric.takeover(host);
        if (before.hasStarted()) {
            throw new IllegalArgumentException("a subnet manager already runs on " + host);
        }
        Path home = Files.createDirectories(fabric.directory().resolve("sm").resolve(host));
        Path log = Files.writeString(home.resolve("log"), "");
        var words = new ArrayList<>(List.of(program.executable().toString()));
        words.addAll(program.configure(home, log, request.config, fabric.options()));
        words.addAll(request.arguments);
        ProcessBuilder builder = fabric.command(host, words)
                .directory(request.directory.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("output").toFile());
        builder.command().addAll(0, List.of("setsid", "setpriv", "--pdeathsig", "KILL"));
        fabric.dismissBuiltInManager();
        var manager = new ManagerProcess(spawn(builder), log);
        fabric.endOnClose(manager.process);
        try {
            manager.awaitSubnet(fabric, before.hasRival() ? "" : program.readyText(), host);
            Optional<ManagerProgram.Probe> probe = program.probe(fabric.options());
            if (probe.isPresent() && request.config == null && !before.hasRival()) {
                manager.awaitService(
                        probe.get(), fabric.command(host, probe.get().command()));
            }
        } catch (IOException failure) {
            manager.process.destroyForcibly().waitFor();
            throw new IOException(
                    program.name() + " " + failure.getMessage() + tail(home.resolve("output")) + tail(log), failure);
        }
        return manager;
    }

    /** The signal of a parent's death comes when the thread that forked ends, so that thread stays. */
    private static Process spawn(ProcessBuilder builder) throws IOException {
        var started = new CompletableFuture<Process>();
        Thread.ofPlatform().daemon().name("muslin-sm").start(() -> {
            try {
                Process process = builder.start();
                started.complete(process);
                process.onExit().join();
            } catch (IOException failure) {
                started.completeExceptionally(failure);
            }
        });
        try {
            return started.join();
        } catch (CompletionException failure) {
            throw new IOException(String.valueOf(failure.getMessage()), failure);
        }
    }

    private void awaitSubnet(Fabric fabric, String readyText, String host) throws IOException, InterruptedException {
        if (!await(PATIENCE, () -> read(log).contains(readyText))
                || !await(PATIENCE_AFTER_SWEEP, () -> fabric.takeover(host).isComplete())) {
            throw new IOException("has not made the fabric Active; among the ports that wait are "
                    + fabric.takeover(host).inactivePorts().stream()
                            .limit(SHOWN_PORTS)
                            .toList());
        }
    }

    /** False if the patience runs out first. */
    private boolean await(Duration patience, Condition condition) throws IOException, InterruptedException {
        for (Instant deadline = Instant.now().plus(patience); Instant.now().isBefore(deadline); ) {
            if (process.waitFor(POLL_MS, TimeUnit.MILLISECONDS)) {
                throw new IOException("has ended before it was ready");
            }
            if (condition.holds()) {
                return true;
            }
        }
        return false;
    }

    private void awaitService(ManagerProgram.Probe probe, ProcessBuilder command)
            throws IOException, InterruptedException {
        command.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        if (!await(
                PATIENCE_AFTER_SWEEP.plus(probe.delay().multipliedBy(10)),
                () -> read(log).contains(probe.text())
                        && !process.waitFor(probe.delay())
                        && command.start().waitFor() == 0)) {
            throw new IOException(
                    "has made the fabric Active, but does not answer " + String.join(" ", probe.command()));
        }
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }

    private static String tail(Path file) throws IOException {
        List<String> lines = read(file).lines().filter(line -> !line.isBlank()).toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - SHOWN_LINES))
                .map(line -> "\n  " + line)
                .collect(Collectors.joining());
    }
}
