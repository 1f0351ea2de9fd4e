package muslin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import muslin.cli.config.TopologyArgument;
import muslin.cli.config.TopologyYaml;
import muslin.cli.output.Json;
import muslin.cluster.Topology;
import muslin.cluster.files.Graphviz;
import muslin.cluster.files.NetText;
import muslin.text.Nearest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muslin topology}. */
@Command(
        description = "Check a topology and count its nodes and links, or export it.",
        sortOptions = false,
        footer = {
            "%nExamples:",
            "  muslin topology cluster.topo",
            "  muslin topology torus:4x4 --export graphviz | neato -Tsvg >torus.svg"
        })
final class TopologyCommand implements Callable<Integer> {
    private enum Format {
        IBNETDISCOVER,
        YAML,
        GRAPHVIZ,
        DOT
    }

    @Parameters(paramLabel = "SPEC|FILE", description = TopologyArgument.HELP)
    String source = "";

    @Option(
            names = {"--export", "--format"},
            paramLabel = "FORMAT",
            description = "Print it as ibnetdiscover, yaml or graphviz.")
    @Nullable
    String format;

    @Option(names = "--json", description = "Print the counts as one JSON object.")
    boolean json;

    @Override
    public Integer call() throws IOException {
        Format chosen = format == null ? null : Nearest.constant("a format", format, Format.class);
        if (chosen != null && json) {
            throw new IllegalArgumentException("give --export or --json, not both");
        }
        Topology topology = TopologyArgument.resolve(source, Path.of(""), TopologyArgument::warn);
        var out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
        switch (chosen) {
            case IBNETDISCOVER -> out.print(NetText.of(topology));
            case YAML -> out.print(TopologyYaml.write(topology));
            case GRAPHVIZ, DOT -> out.print(Graphviz.of(topology));
            case null -> count(topology, out);
        }
        if (out.checkError()) {
            throw new IOException("cannot write to standard output");
        }
        return 0;
    }

    private void count(Topology topology, PrintWriter out) {
        var counts = new LinkedHashMap<String, Object>();
        counts.put("switches", topology.count(Topology.Kind.SWITCH));
        counts.put("adapters", topology.count(Topology.Kind.ADAPTER));
        counts.put(
                "hosts",
                topology.nodes().stream()
                        .mapToInt(Topology.NodePlan::host)
                        .max()
                        .orElse(0));
        counts.put("routers", topology.count(Topology.Kind.ROUTER));
        counts.put("links", topology.cables().size());
        var rates = new TreeMap<String, Integer>();
        topology.cables().forEach(cable -> rates.merge(cable.rateOrDefault().spelling(), 1, Integer::sum));
        if (json) {
            counts.put("links_by_speed", rates);
            Json.print(counts, out);
        } else {
            rates.forEach((rate, count) -> counts.put("  " + rate, count));
            counts.forEach((label, count) -> out.printf("%-10s %s%n", label, count));
        }
    }
}
