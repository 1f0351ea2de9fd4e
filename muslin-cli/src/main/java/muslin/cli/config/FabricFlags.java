package muslin.cli.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import muslin.FabricSetup;
import muslin.capture.Capture;
import muslin.cli.manager.ManagerProgram;
import muslin.cluster.ClusterOptions;
import muslin.cluster.FabricKind;
import muslin.cluster.Topology;
import muslin.cluster.roce.UdpPlan;
import muslin.fabric.LinkRate;
import muslin.text.Nearest;
import muslin.text.Numbers;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that start a fabric. Each overrides the key of its name in the configuration file. */
public final class FabricFlags {
    public static final List<String> KEYS = Stream.concat(
                    Stream.of(
                            "topology",
                            "kind",
                            "link-speed",
                            "sm",
                            "device-name",
                            "seed",
                            "capture",
                            "snaplen",
                            "web",
                            "faults"),
                    Stream.concat(UdpFlags.KEYS.stream(), Tuning.KEYS.stream()))
            .toList();

    private static final String BUILT_IN = "builtin";
    private static final List<String> MANAGERS = List.of(BUILT_IN, "none", "opensm", "opa-fm");

    @Option(
            names = {"-t", "--topology"},
            paramLabel = "SPEC|FILE",
            description = TopologyArgument.HELP + " Default: star:4.")
    @Nullable
    String topology;

    @Option(names = "--kind", paramLabel = "KIND", description = "infiniband, omni-path or roce. Default: infiniband.")
    @Nullable
    String kind;

    @Option(
            names = "--link-speed",
            paramLabel = "SPEED",
            description = "For every link: a width and a generation, such as 4xEDR, or a data rate, such as 100G."
                    + " Default: what the topology says, or else 4xHDR (100G on Omni-Path).")
    @Nullable
    String linkSpeed;

    @Option(
            names = "--sm",
            paramLabel = "MANAGER",
            description = "builtin; opensm or opa-fm, on node1; or none, and ports wait in Init. Default: builtin.")
    @Nullable
    String manager;

    @Option(
            names = "--device-name",
            paramLabel = "NAME",
            description =
                    "What programs see each host's adapter as. Default: " + ClusterOptions.DEFAULT_DEVICE_NAME + ".")
    @Nullable
    String deviceName;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "What random choices follow. Default: " + ClusterOptions.DEFAULT_SEED + ".")
    @Nullable
    String seed;

    @Option(names = "--congestion", description = "Switch congestion control on, with the default settings.")
    boolean congestion;

    @Option(names = "--capture", paramLabel = "FILE", description = "Write what every host sends, as a pcap file.")
    @Nullable
    String capture;

    @Option(
            names = "--snaplen",
            paramLabel = "BYTES",
            description = "Capture only so much of each packet. Default: all.")
    @Nullable
    String snapBytes;

    @Option(
            names = "--web",
            arity = "0..1",
            fallbackValue = "on",
            paramLabel = "PORT",
            description = "Serve the live page and /metrics on 127.0.0.1. Default port: any free one.")
    @Nullable
    public String web;

    @Option(
            names = "--config",
            paramLabel = "FILE.yaml",
            description = "A file with these options as its keys, and lanes, partitions, receive queues and faults.")
    @Nullable
    Path configFile;

    @Mixin
    UdpFlags udpFlags = new UdpFlags();

    private final String defaultTopology;

    public FabricFlags(String defaultTopology) {
        this.defaultTopology = defaultTopology;
    }

    public FabricFlags() {
        this("star:4");
    }

    /** The keys of the configuration file, if there is one. */
    public Yaml.@Nullable Mapping readFile() {
        return configFile == null ? null : Yaml.read(configFile).mapping(KEYS.toArray(String[]::new));
    }

    /** What the flags and the file's {@link #KEYS} come to. */
    public FabricSetup setup(Yaml.@Nullable Mapping file) {
        Topology plan =
                setting(file, "topology", topology, text -> TopologyArgument.resolve(text, directory(file, topology)));
        UdpPlan udp = udpFlags.plan(file);
        FabricKind technology = Objects.requireNonNullElse(
                setting(file, "kind", kind, text -> Nearest.constant("a kind of fabric", text, FabricKind.class)),
                udp == null ? FabricKind.INFINIBAND : FabricKind.ROCE);
        if (udp != null && (plan != null || technology != FabricKind.ROCE)) {
            throw new IllegalArgumentException(
                    "--udp makes a RoCE fabric of one host: leave out the " + (plan != null ? "topology" : "kind"));
        }
        plan = udp == null ? plan : udp.topology();
        var options = new ClusterOptions(
                technology,
                plan != null ? plan : TopologyArgument.resolve(defaultTopology, Path.of("")),
                setting(file, "link-speed", linkSpeed, LinkRate::parse),
                Objects.requireNonNullElse(
                        setting(file, "device-name", deviceName, ClusterOptions::checkDeviceName),
                        technology.defaultDeviceName()),
                managerName(file).equals(BUILT_IN),
                Objects.requireNonNullElse(
                        setting(
                                file,
                                "seed",
                                seed,
                                text -> Numbers.whole("the seed", text, Long.MIN_VALUE, Long.MAX_VALUE)),
                        ClusterOptions.DEFAULT_SEED));
        return new FabricSetup(
                options,
                udp,
                Tuning.read(file, congestion),
                FaultEntries.read(file == null ? List.of() : file.list("faults")));
    }

    private String managerName(Yaml.@Nullable Mapping file) {
        return Objects.requireNonNullElse(
                setting(file, "sm", manager, text -> Nearest.choice("a subnet manager", text, MANAGERS, name -> name)),
                BUILT_IN);
    }

    /** Null for the built-in one, and for none. */
    @Nullable
    public ManagerProgram realManager(Yaml.@Nullable Mapping file) {
        String name = managerName(file);
        return ManagerProgram.all().stream()
                .filter(program -> program.name().equals(name))
                .findAny()
                .orElse(null);
    }

    @Nullable
    public CaptureFile capture(Yaml.@Nullable Mapping file) {
        int snap = Objects.requireNonNullElse(
                setting(file, "snaplen", snapBytes, CaptureFile::parseSnapBytes), Capture.Options.WHOLE_PACKETS);
        return setting(
                file,
                "capture",
                capture,
                path -> new CaptureFile(directory(file, capture).resolve(path), snap));
    }

    /** Empty if there is to be no page. */
    public OptionalInt webPort(Yaml.@Nullable Mapping file) {
        return Objects.requireNonNullElse(setting(file, "web", web, WebPort::parseSetting), OptionalInt.empty());
    }

    /** A path in the configuration file is relative to that file. */
    private static Path directory(Yaml.@Nullable Mapping file, @Nullable String flag) {
        return flag != null || file == null ? Path.of("") : file.whole().directory();
    }

    static <T> @Nullable T setting(
            Yaml.@Nullable Mapping file, String key, @Nullable String flag, Function<String, T> parser) {
        if (flag == null) {
            Yaml value = file == null ? null : file.get(key);
            return value == null ? null : value.as(parser);
        }
        try {
            return parser.apply(flag);
        } catch (IllegalArgumentException mistake) {
            throw new IllegalArgumentException("--" + key + ": " + mistake.getMessage(), mistake);
        }
    }
}
