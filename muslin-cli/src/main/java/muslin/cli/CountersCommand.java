package muslin.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import muslin.Fabric;
import muslin.cluster.PortSnapshot;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JsonGenerator;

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
            printJson(ports, out);
        } else if (place != null && ports.size() == 1) {
            CounterTables.printDetail(ports.getFirst(), out);
        } else {
            CounterTables.printOverview(place == null ? CounterTables.used(ports) : ports, out);
        }
    }

    private static void printJson(List<PortSnapshot> ports, PrintWriter out) {
        JsonGenerator json = json(out).writeStartObject().writeArrayPropertyStart("ports");
        for (PortSnapshot port : ports) {
            json.writeStartObject()
                    .writeStringProperty("node", port.node())
                    .writeNumberProperty("port", port.port())
                    .writeNumberProperty("lid", port.lid())
                    .writeStringProperty("state", port.state())
                    .writeStringProperty("rate", port.rate())
                    .writeStringProperty("peer", port.peer());
            writeCounts(json, "counters", port.counters());
            json.writeObjectPropertyStart("lanes");
            port.lanes().forEach((vl, counts) -> writeCounts(json, vl.toString(), counts));
            json.writeEndObject();
            writeCounts(json, "transport", port.transport());
            json.writeEndObject();
        }
        json.writeEndArray().writeEndObject().flush();
        out.println();
    }

    private static void writeCounts(JsonGenerator json, String name, Map<String, Long> counts) {
        json.writeObjectPropertyStart(name);
        counts.forEach(json::writeNumberProperty);
        json.writeEndObject();
    }
}
