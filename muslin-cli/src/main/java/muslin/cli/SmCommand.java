package muslin.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import muslin.Fabric;
import muslin.cli.manager.ManagerProcess;
import muslin.cli.manager.ManagerProgram;
import muslin.text.Nearest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muslin sm}. */
@Command(
        description = "Start a real subnet manager on a host, and return once the fabric is Active.",
        sortOptions = false,
        footer = {
            "%nIt takes over from the built-in manager, and ends with the fabric. Its configuration, log and sockets are in the fabric's directory.",
            "%nExamples:",
            "  muslin sm opensm -- -R ftree",
            "  muslin sm opa-fm --on node2 --config opafm.xml"
        })
final class SmCommand extends FabricCommand {

    private static final String FROM = "--from";

    @Parameters(index = "0", paramLabel = "opensm|opa-fm", description = "For InfiniBand, or for Omni-Path.")
    String program = "";

    @Parameters(index = "1..*", paramLabel = "ARGS", description = "Further arguments of the manager, after --.")
    List<String> arguments = new ArrayList<>();

    @Option(names = "--on", paramLabel = "HOST", description = "The host to run on. Default: node1.")
    String host = "node1";

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "An opensm.conf or opafm.xml of your own to start from.")
    @Nullable
    Path config;

    @Option(names = FROM, hidden = true)
    Path workingDirectory = Path.of("");

    SmCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    List<String> forwardedArguments() {
        var all = new ArrayList<>(super.forwardedArguments());
        all.add(1, FROM + "=" + workingDirectory.toAbsolutePath());
        return all;
    }

    @Override
    void run(Fabric running, PrintWriter out) throws IOException, InterruptedException {
        ManagerProgram chosen = Nearest.choice("a subnet manager", program, ManagerProgram.all(), ManagerProgram::name);
        ManagerProcess manager = ManagerProcess.start(
                running,
                new ManagerProcess.Request(
                        chosen,
                        host,
                        config == null ? null : workingDirectory.resolve(config),
                        arguments,
                        workingDirectory));
        out.printf(
                "%s runs on %s as process %d, and the fabric is Active.%nLog: %s%n",
                chosen.name(), running.hostName(host), manager.process().pid(), manager.log());
    }
}
