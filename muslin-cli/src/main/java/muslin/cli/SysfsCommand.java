package muslin.cli;

import java.io.PrintWriter;
import muslin.Fabric;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code muslin sysfs}. */
@Command(
        description =
                "Print a directory that stands for a host's /sys and is kept current, for programs that bypass libc.",
        footer = "%nAs in: prometheus-node-exporter --path.sysfs \"$(muslin sysfs node1)\"")
final class SysfsCommand extends FabricCommand {
    @Parameters(paramLabel = "HOST", description = "A host's name, GUID or description.")
    String host = "";

    SysfsCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    void run(Fabric fabric, PrintWriter out) {
        out.println(fabric.sysfs(host));
    }
}
