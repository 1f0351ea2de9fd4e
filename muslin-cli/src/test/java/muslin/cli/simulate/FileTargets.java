package muslin.cli.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.zip.ZipOutputStream;
import muslin.cli.config.FabricFlags;
import muslin.cli.config.TopologyArgument;
import muslin.cli.config.TopologyYaml;
import muslin.cli.config.Yaml;
import muslin.cli.fuzz.Target;
import muslin.cluster.Census;
import muslin.cluster.Cluster;
import muslin.cluster.ClusterOptions;
import muslin.cluster.FabricKind;
import muslin.cluster.Topology;
import muslin.cluster.TopologySpec;
import muslin.cluster.files.Graphviz;
import muslin.cluster.files.NetFile;
import muslin.cluster.files.NetText;
import muslin.cluster.simulation.Simulation;
import muslin.engine.Engine;

/** The files that users write, for the fuzzer. They lie in a file system of their own, which no path leads out of. */
public final class FileTargets implements Target {
    private static final Path CHECKOUT = Path.of(System.getProperty("muslin.checkout"));

    /** Larger fabrics are read but not built, since that alone may take seconds. */
    private static final int MOST_NODES = 100;

    private static final String REPORT = """
            <?xml version="1.0" encoding="utf-8" ?>
            <Report><Nodes>
            <FIs><Node><NodeGUID>0x11</NodeGUID><NodeDesc>a hfi1_0</NodeDesc><NumPorts>1</NumPorts></Node></FIs>
            <Switches><Node><NodeGUID>0x21</NodeGUID><SystemImageGUID>0x20</SystemImageGUID></Node></Switches>
            </Nodes><LinkSummary>
            <Link><Rate>50g</Rate><Port><NodeDesc>a hfi1_0</NodeDesc></Port>
            <Port><NodeGUID>0x21</NodeGUID><PortNum>7</PortNum></Port></Link>
            <Link><From><NodeDesc>a hfi1_1</NodeDesc><NodeType>FI</NodeType></From>
            <To><NodeGUID>0x21</NodeGUID><PortNum>2</PortNum></To></Link>
            </LinkSummary></Report>
            """;

    private static final String IBSIM = """
            caguid=0x200
            Hca 2 "a" # "a mlx5_0"
            [1](201) "s"[1] # lid 5 lmc 0 "s" lid 1 4xEDR
            [2] "s"[2] w=4 s=1

            Switch 8 "s" # "edge" enhanced port 0 lid 1 lmc 0
            [1] "a"[1]
            [2] "a"[2]
            [3] "r"[1]

            Rt 1 "r"
            [1] "s"[3]
            """;

    private final Callable<List<String>> examples;
    private final Consumer<Path> reader;
    private final Path file;

    private FileTargets(Callable<List<String>> examples, Consumer<Path> reader) {
        this.examples = examples;
        this.reader = reader;
        try {
            // An archive is held in memory until it is closed, and this one never is.
            Path archive = Files.createTempFile("muslin-fuzz", ".zip");
            new ZipOutputStream(Files.newOutputStream(archive)).close();
            file = FileSystems.newFileSystem(archive).getPath("/input");
            Files.delete(archive);
            Files.writeString(file.resolveSibling("triggers.cm"), example("triggers.cm"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static Target topology() {
        return new FileTargets(
                () -> {
                    var texts = new ArrayList<>(List.of(REPORT, IBSIM, example("fabrics/two-switches.yaml")));
                    for (String spec : List.of("star:2,adapters=2,ports=2,lmc=1", "torus:2")) {
                        texts.add(NetText.of(TopologySpec.parse(spec)));
                        texts.add(TopologyYaml.write(TopologySpec.parse(spec)));
                    }
                    return texts;
                },
                FileTargets::readTopology);
    }

    public static Target scenario() {
        return new FileTargets(FileTargets::scenarios, FileTargets::readScenario);
    }

    public static Target matrix() {
        return new FileTargets(
                () -> List.of(example("triggers.cm"), "Nodes 4\nConnections 1\n0->1 id 1 start 1.5 size 9000 prio 2\n"),
                matrix -> simulate(new Scenario(new FabricFlags("star:8"), matrix, null).prepare(null)));
    }

    private static String example(String name) throws IOException {
        return Files.readString(CHECKOUT.resolve("examples").resolve(name));
    }

    private static List<String> scenarios() throws IOException {
        var texts = new ArrayList<String>();
        for (String name : List.of("allreduce", "deadlock", "faults", "incast", "lanes", "sweep")) {
            texts.add(example(name + ".yaml"));
        }
        for (String keys : List.of(
                "topology: rail:hosts=4,rails=2,radix=4\nkind: roce\nlink-speed: 25G\nseed: 3\ndevice-name: x0\nack-timeout: 1ms",
                "topology: dragonfly:switches=2,global=1\nkind: omni-path\npermutation: {size: 1kB, rate: 1G}",
                "topology: star:8\ntraffic: triggers.cm\ncapture: x.pcap\nsnaplen: 64\ntime-limit: 1s",
                "partitions: [{key: 0x10, full: [node1], limited: node2}]\nall-to-all: {at-once: 2, size: 9kB}",
                "receive-queue: [{hosts: all, service-rate: 2M/s, entries: 64, entry-words: 16, mode: tail, contexts: 2,"
                        + " payload-buffers: 8, when-full: drop, bounce-on-overflow: on}]",
                "congestion: {threshold: 15, marking-rate: 1, packet-size: 0, victim-mask: all, timer: 5us, increase: 2,"
                        + " minimum: 1, trigger-threshold: 1, table: ['0:0', '1:5'], prescan: on}",
                "time-limit: 720h\nack-timeout: 720h\nlink-speed: 1M\nincast: {to: node1, size: 1000TB, rate: 1k, start: 700h}",
                """
                faults:
                  - {kind: slow-host, place: node2, by: 720h, for: 1us}
                  - {kind: delay, place: node1, by: 720h, opcode: write, direction: out, nth: 2}
                  - {kind: reorder, place: 'switch1:2', by: 1us, rate: 50%}
                  - {kind: duplicate, place: node1, rate: 0.5}
                  - {kind: corrupt, place: node1, qpn: 0x100}
                  - {kind: link-down, place: switch1, at: 1500ns, for: 1ns}
                  - {kind: silence, place: node3, for: 720h}
                  - {kind: qp-error, place: node1, at: 2us}""",
                "lanes: [{places: [switch1], sl-to-vl: '0,1', high: ['1:4'], low: ['0:4'], high-limit: 1, head-of-queue-life: 1us}]")) {
            texts.add(keys + "\nflows: [{from: node1, to: node2, size: 8kB, sl: 1, start: 1us}]\n");
        }
        return texts;
    }

    @Override
    public List<byte[]> seeds() throws Exception {
        return examples.call().stream().map(text -> text.getBytes(UTF_8)).toList();
    }

    @Override
    public boolean run(byte[] input) throws IOException {
        Files.write(file, input);
        try {
            reader.accept(file);
            return true;
        } catch (IllegalArgumentException refusal) {
            // One that a library has thrown, such as for a number that is too long, tells a user nothing.
            for (Throwable cause = refusal; cause != null; cause = cause.getCause()) {
                if (cause instanceof IllegalArgumentException
                        && !cause.getStackTrace()[0].getClassName().startsWith("muslin.")) {
                    throw refusal;
                }
            }
            return false;
        }
    }

    /** What has been read can be exported, read back and built. */
    private static void readTopology(Path file) {
        Topology topology = TopologyArgument.resolve(file.toString(), file, _ -> {});
        assertFalse(Graphviz.of(topology).isEmpty());
        List<Topology> copies = assertDoesNotThrow(() -> List.of(
                NetFile.parse(file, NetText.of(topology), _ -> {}),
                TopologyYaml.read(Yaml.parse(file, TopologyYaml.write(topology)), _ -> {})));
        for (Topology copy : copies) {
            assertEquals(topology.nodes().size(), copy.nodes().size());
            assertEquals(topology.cables().size(), copy.cables().size());
        }
        for (FabricKind kind : FabricKind.values()) {
            if (topology.nodes().size() <= MOST_NODES
                    && (kind != FabricKind.OMNI_PATH || topology.count(Topology.Kind.ROUTER) == 0)) {
                var cluster =
                        new Cluster(new Engine(), ClusterOptions.of(topology).withKind(kind), 0);
                assertEquals(topology.cables().size(), Census.of(cluster).links());
            }
        }
    }

    private static void readScenario(Path file) {
        var sweep = new Sweep(Yaml.read(file), _ -> false);
        Yaml.Mapping run =
                sweep.variant(sweep.numbers(Sweep.Shard.parse("1/1")).getLast()).file();
        var flags = new FabricFlags();
        var scenario = new Scenario(flags, null, null);
        scenario.capture(run);
        if (flags.setup(run).options().topology().nodes().size() <= MOST_NODES) {
            simulate(scenario.prepare(run));
        }
    }

    private static void simulate(Simulation simulation) {
        simulation.keepTimeline();
        for (int steps = 0; steps < 3 && simulation.step(); steps++) {
            assertTrue(simulation.progress() >= 0, "the progress");
        }
        Summary.print(simulation.finish(), new PrintWriter(Writer.nullWriter()));
    }
}
