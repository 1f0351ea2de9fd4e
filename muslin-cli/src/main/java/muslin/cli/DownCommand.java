package muslin.cli;

import java.io.IOException;
import java.io.PrintWriter;
import muslin.Fabric;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** {@code muslin down}. */
@Command(
        description = "Stop a fabric that 'muslin up' started, and remove its files.",
        footer = "%nPrograms that are still attached get flushed completions, a fatal device event and errors.")
final class DownCommand extends FabricCommand {
    DownCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    void run(Fabric fabric, PrintWriter out) throws IOException {
        if (fabric.name().startsWith("run.")) {
            throw new IllegalArgumentException("this fabric is private to a command, and ends with it");
        }
        fabric.close();
    }
}
