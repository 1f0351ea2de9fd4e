package muslin.cli;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import muslin.Fabric;
import muslin.cluster.Census;
import muslin.live.LiveFabric;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.core.JsonGenerator;

/** {@code muslin status}. */
@Command(description = "Show a running fabric's size and what is attached to it.")
final class StatusCommand extends FabricCommand {
    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    StatusCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    void run(Fabric fabric, PrintWriter out) {
        Census census = fabric.census();
        LiveFabric.Attachments attached = fabric.attachments();
        var counts = new LinkedHashMap<String, Long>();
        counts.put("pid", ProcessHandle.current().pid());
        counts.put("switches", (long) census.switches());
        counts.put("adapters", (long) census.adapters());
        counts.put("links", (long) census.links());
        counts.put("active_links", (long) census.activeLinks());
        counts.put("processes", (long) attached.processes());
        counts.put("open_files", (long) attached.files());
        counts.put("queue_pairs", (long) census.queuePairs());
        counts.put("memory_regions", (long) census.regions());
        counts.put("packets_in_flight", (long) census.packetsInFlight());
        if (json) {
            JsonGenerator object = json(out).writeStartObject().writeStringProperty("name", fabric.name());
            counts.forEach(object::writeNumberProperty);
            object.writeEndObject().flush();
            out.println();
        } else {
            out.printf("%-18s %s%n", "name", fabric.name());
            counts.forEach((label, count) -> out.printf("%-18s %d%n", label.replace('_', ' '), count));
        }
    }
}
