package muslin.cli;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import muslin.Fabric;
import muslin.cli.config.FabricFlags;
import muslin.cluster.Census;
import muslin.live.Detachment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code muslin up}. */
@Command(
        description = "Start a fabric that stays until 'muslin down' or Ctrl-C.",
        sortOptions = false,
        footer = {
            "%nExample:",
            "  muslin up --detach -t fat-tree:radix=4,levels=3",
            "  muslin on node1 ibv_rc_pingpong &",
            "  muslin on node16 ibv_rc_pingpong node1",
            "  muslin down"
        })
final class UpCommand implements Callable<Integer> {
    private static final String AS_DAEMON = "--as-daemon";

    @Mixin
    FabricFlags flags = new FabricFlags();

    @Mixin
    FabricName name = new FabricName();

    @Option(
            names = {"-d", "--detach"},
            description = "Return once the fabric is up, and leave it running in the background.")
    boolean detach;

    @Option(names = AS_DAEMON, hidden = true)
    boolean asDaemon;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (detach && !asDaemon) {
            return startDaemon();
        }
        Fabric fabric = Launch.named(flags, name.forNewFabric());
        closeAtExit(fabric);
        Census census = fabric.census();
        System.out.printf(
                "Fabric '%s' is up: %d hosts, %d %s, %d active links.%n",
                fabric.name(),
                census.adapters(),
                census.switches(),
                census.switches() == 1 ? "switch" : "switches",
                census.activeLinks());
        if (asDaemon) {
            Detachment.detach(fabric.directory().resolve("log"));
        }
        // Until a signal or 'muslin down' ends the process.
        Thread.currentThread().join();
        return 0;
    }

    static void closeAtExit(Fabric fabric) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                fabric.close();
                ControlServer.stop();
            } catch (IOException failure) {
                System.err.println("muslin: " + failure);
            }
        }));
    }

    /** The daemon keeps its output open until it is up, or until it ends. Only the first prints on standard output. */
    private int startDaemon() throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(Launch.installation().launcher().toString()));
        command.addAll(spec.root().commandLine().getParseResult().originalArgs());
        command.add(2, AS_DAEMON);
        Process daemon = new ProcessBuilder(command)
                .redirectInput(new File("/dev/null"))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        return daemon.getInputStream().transferTo(System.out) > 0 ? 0 : daemon.waitFor();
    }
}
