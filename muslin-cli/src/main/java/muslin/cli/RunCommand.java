package muslin.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import muslin.Fabric;
import muslin.cli.config.FabricFlags;
import muslin.live.Job;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sun.misc.Signal;

/** {@code muslin run}. */
@Command(
        description = "Start a private fabric, run a command on one of its hosts, then remove everything.",
        customSynopsis = "muslin run [OPTIONS] -- CMD...",
        sortOptions = false,
        exitCodeOnInvalidInput = Main.FAILED_TO_RUN,
        exitCodeOnExecutionException = Main.FAILED_TO_RUN,
        footer = {
            "%nCMD finds 'muslin' on its PATH, aimed at this fabric. What CMD leaves running is ended."
                    + " The exit status is CMD's, or 125 if Muslin itself fails.",
            "%nExample:",
            "  muslin run -- sh -c 'ib_write_bw & sleep 1; muslin on node2 ib_write_bw node1'"
        },
        usageHelpWidth = 88)
final class RunCommand implements Callable<Integer> {
    @Mixin
    FabricFlags flags = new FabricFlags();

    @Option(names = "--on", paramLabel = "HOST", description = "The host to run on. Default: SIM_HOST, or else node1.")
    String host = Optional.ofNullable(System.getenv("SIM_HOST"))
            .filter(name -> !name.isBlank())
            .orElse("node1");

    @Parameters(arity = "1..*", paramLabel = "CMD", description = "The program and its arguments.")
    List<String> command = new ArrayList<>();

    private volatile int lastSignal;

    @Override
    public Integer call() throws IOException, InterruptedException {
        var started = new CompletableFuture<Job>();
        Signals.handle(signal -> forward(signal, started));
        int status;
        try (Fabric fabric = Launch.privately(flags)) {
            Job job = fabric.startJob(host, rawCommand());
            started.complete(job);
            status = job.await();
            if (status != 0) {
                WhyCommand.printUnasked(fabric);
            }
        }
        if (lastSignal != 0 && status == 128 + lastSignal) {
            Job.dieOf(lastSignal);
        }
        return status;
    }

    /** The command decides what a signal means; the fabric ends when the command does. */
    private void forward(Signal signal, CompletableFuture<Job> started) {
        lastSignal = signal.getNumber();
        if (!(started.isDone() && signal.getName().equals("INT") && Job.isInForeground())) {
            started.join().signal(signal.getNumber());
        }
    }

    /** The command as bytes: the JVM's decoding loses whatever is not valid in the locale. */
    private List<byte[]> rawCommand() throws IOException {
        String[] words =
                Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1).split("\0", -1);
        var raw = new ArrayList<byte[]>();
        for (int i = words.length - 1 - command.size(); i < words.length - 1; i++) {
            raw.add(words[i].getBytes(ISO_8859_1));
        }
        return raw;
    }
}
