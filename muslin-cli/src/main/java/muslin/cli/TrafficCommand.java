package muslin.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import muslin.Fabric;
import muslin.Traffic;
import muslin.cli.config.FlowSettings;
import muslin.cli.output.Json;
import muslin.cli.output.TextTable;
import muslin.cluster.Cluster;
import muslin.cluster.Host;
import muslin.cluster.Places;
import muslin.cluster.traffic.FlowPlan;
import muslin.cluster.traffic.FlowResult;
import muslin.cluster.traffic.Patterns;
import muslin.engine.Engine;
import muslin.text.Amounts;
import muslin.text.Nearest;
import muslin.text.Times;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muslin traffic}. */
@Command(
        description = "Put built-in load on the fabric: RDMA writes, until interrupted or for as long as you say.",
        sortOptions = false,
        footer = {
            "%nRates are in model time, which lags the wall clock when the load is more than the machine can model.",
            "%nExamples:",
            "  muslin traffic pair node1 node2 --rate 10G",
            "  muslin traffic incast node2..node9 --to node1 --for 5s",
            "  muslin traffic permutation --size 100MB --json"
        })
final class TrafficCommand extends FabricCommand {
    private enum Kind {
        PAIR,
        INCAST,
        PERMUTATION,
        ALL_TO_ALL
    }

    private static final int LISTED_FLOWS = 64;

    @Parameters(index = "0", paramLabel = "PATTERN", description = "pair, incast, permutation or all-to-all.")
    String pattern = "";

    @Parameters(
            index = "1..*",
            paramLabel = "HOST",
            description =
                    "Hosts, or ranges such as node2..node9. A pair is a sender and then its target. Default: all hosts, or for pair the first two.")
    List<String> hostNames = new ArrayList<>();

    @Option(names = "--to", paramLabel = "HOST", description = "The target of an incast. Default: the first host.")
    @Nullable
    String target;

    @Option(
            names = "--rate",
            paramLabel = "RATE",
            description = "The most that each flow sends, as in 10G. Default: no limit.")
    @Nullable
    String rate;

    @Option(names = "--size", paramLabel = "SIZE", description = "End each flow after so much, as in 100MB.")
    @Nullable
    String size;

    @Option(names = "--for", paramLabel = "TIME", description = "End after so long on the wall clock, as in 5s.")
    @Nullable
    String duration;

    @Option(names = "--sl", paramLabel = "N", description = "The service level. Default: 0.")
    String sl = "0";

    @Option(names = "--seed", paramLabel = "N", description = "Picks the permutation. Default: the fabric's seed.")
    @Nullable
    Long seed;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    TrafficCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    boolean runsUntilInterrupted() {
        return true;
    }

    @Override
    void run(Fabric fabric, PrintWriter out) throws IOException, InterruptedException {
        Kind kind = Nearest.constant("a pattern", pattern, Kind.class);
        if (target != null && kind != Kind.INCAST) {
            throw new IllegalArgumentException("--to is for incast alone");
        }
        var settings = new FlowSettings(
                size == null ? FlowPlan.ENDLESS : Amounts.parseBytes(size),
                FlowSettings.parseSl(sl),
                0,
                rate == null ? FlowPlan.UNLIMITED : Amounts.parseGbps(rate));
        long limitNs = duration == null ? Long.MAX_VALUE : Times.parsePs(duration) / Engine.NANOSECOND;
        Traffic traffic =
                fabric.startTraffic((cluster, workload) -> fill(kind, cluster, new Patterns(workload, settings::plan)));
        client.onInterrupt(traffic::finish);
        Traffic.Result result = traffic.await(limitNs);
        if (json) {
            Json.print(result, out);
        } else {
            print(result, out);
        }
        out.flush();
        List<FlowResult> failed =
                result.flows().stream().filter(flow -> flow.cause() != null).toList();
        if (!failed.isEmpty()) {
            FlowResult first = failed.getFirst();
            throw new IOException("%d of %d flows failed, first %s to %s: %s"
                    .formatted(failed.size(), result.flows().size(), first.src(), first.dst(), first.cause()));
        }
    }

    private void fill(Kind kind, Cluster cluster, Patterns patterns) {
        var hosts = new ArrayList<Host>(hostNames.isEmpty() ? cluster.hosts() : List.of());
        hostNames.forEach(text -> Patterns.addHosts(cluster, text, hosts));
        if (hosts.isEmpty()) {
            throw new IllegalArgumentException("the fabric has no hosts");
        }
        switch (kind) {
            case PAIR ->
                patterns.pairs(hostNames.isEmpty() ? hosts.stream().limit(2).toList() : hosts);
            case INCAST -> patterns.incast(hosts, target == null ? hosts.getFirst() : new Places(cluster).host(target));
            case PERMUTATION ->
                patterns.permutation(
                        hosts,
                        new SplittableRandom(seed == null ? cluster.options().seed() : seed));
            case ALL_TO_ALL -> patterns.allToAll(hosts, Integer.MAX_VALUE);
        }
    }

    private static void print(Traffic.Result result, PrintWriter out) {
        if (result.flows().size() <= LISTED_FLOWS) {
            var table = new TextTable("FROM", "TO", "DELIVERED", "RATE", "STATE");
            for (FlowResult flow : result.flows()) {
                table.add(
                        flow.src(),
                        flow.dst(),
                        Amounts.formatBytes(flow.deliveredBytes()),
                        Amounts.formatGbps(flow.gbps()),
                        flow.state());
            }
            table.print(out);
        }
        out.printf(
                "%d %s delivered %s in %s of model time: %s%n",
                result.flows().size(),
                result.flows().size() == 1 ? "flow" : "flows",
                Amounts.formatBytes(result.deliveredBytes()),
                Times.format(Math.round(result.modelUs() * Engine.MICROSECOND)),
                Amounts.formatGbps(result.gbps()));
    }
}
