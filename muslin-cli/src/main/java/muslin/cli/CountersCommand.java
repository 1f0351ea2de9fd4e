package muslin.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import muslin.Fabric;
import muslin.cli.output.CounterTables;
import muslin.cli.output.Json;
import muslin.cluster.PortSnapshot;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muslin counters}. */
@Command(
        description = "Show port, lane and transport counters.",
        footer = {
            "",
            "Data counts in units of four octets, as perfquery and sysfs show it.",
            "Without PLACE, the table lists the ports that have seen any traffic."
        })
final class CountersCommand extends FabricCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "PLACE",
            description = "A node (node1, switch1, a GUID or a description) or NODE:PORT. Default: all cabled ports.")
    @Nullable
    String place;

    @Option(names = "--json", description = "Print every counter of every port, as JSON.")
    boolean json;

    CountersCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    void run(Fabric fabric, PrintWriter out) {
        List<PortSnapshot> ports = fabric.ports(place);
        if (json) {
            Json.print(Map.of("ports", ports), out);
        } else if (place != null && ports.size() == 1) {
            CounterTables.printDetail(ports.getFirst(), out);
        } else {
            CounterTables.printOverview(place == null ? CounterTables.used(ports) : ports, out);
        }
    }
}
