package muslin.cli;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import muslin.Fabric;
import muslin.cli.output.Json;
import muslin.cluster.Census;
import muslin.live.LiveFabric;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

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
        var counts = new LinkedHashMap<String, Object>();
        counts.put("name", fabric.name());
        counts.put("pid", ProcessHandle.current().pid());
        counts.put("switches", census.switches());
        counts.put("adapters", census.adapters());
        counts.put("links", census.links());
        counts.put("active_links", census.activeLinks());
        counts.put("processes", attached.processes());
        counts.put("open_files", attached.files());
        counts.put("queue_pairs", census.queuePairs());
        counts.put("memory_regions", census.regions());
        counts.put("packets_in_flight", census.packetsInFlight());
        if (json) {
            Json.print(counts, out);
        } else {
            counts.forEach((label, count) -> out.printf("%-18s %s%n", label.replace('_', ' '), count));
        }
    }
}
