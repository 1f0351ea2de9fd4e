package muslin.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The help of {@code muslin on}. The launcher carries the command out, and comes here only when it cannot. */
@Command(
        description = "Become a command on a host of a running fabric.",
        customSynopsis = "muslin on [--name NAME] HOST CMD...",
        exitCodeOnInvalidInput = Main.FAILED_TO_RUN,
        footer = {
            "%nCMD keeps this process id, and no JVM starts. It sees the host's adapter and name."
                    + " A server that binds the wildcard address owns its port on that host alone."
                    + " The exit status is CMD's, or 125 if Muslin itself fails.",
            "%nExample:",
            "  muslin on node2 ib_write_bw node1"
        })
final class OnCommand implements Callable<Integer> {
    @Mixin
    FabricName name = new FabricName();

    @Parameters(index = "0", paramLabel = "HOST", description = "A name such as node2, a GUID or a description.")
    String host = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "CMD", description = "The program and its arguments.")
    List<String> command = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        name.connect().close();
        throw new IllegalArgumentException("the fabric has no host called '" + host + "'");
    }
}
