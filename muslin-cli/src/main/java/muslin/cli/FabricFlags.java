package muslin.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;
import muslin.Fabric;
import muslin.capture.Capture;
import muslin.cluster.ClusterOptions;
import muslin.cluster.Topology;
import muslin.cluster.TopologySpec;
import muslin.fabric.LinkRate;
import muslin.live.Installation;
import muslin.text.Nearest;
import muslin.text.Numbers;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that start a fabric. Each overrides the key of its name in the configuration file. */
final class FabricFlags {
    private enum Manager {
        BUILTIN,
        NONE
    }

    @Option(
            names = {"-t", "--topology"},
            paramLabel = "SPEC|FILE",
            description = TopologyArgument.HELP + " Default: star:4.")
    @Nullable
    String topology;

    @Option(
            names = "--link-speed",
            paramLabel = "SPEED",
            description = "For every link: a width and a generation, such as 4xEDR, or a data rate, such as 100G."
                    + " Default: what the topology says, or else 4xHDR.")
    @Nullable
    String linkSpeed;

    @Option(
            names = "--sm",
            paramLabel = "builtin|none",
            description = "With none, ports wait in Init for a subnet manager of your own. Default: builtin.")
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
            names = "--config",
            paramLabel = "FILE.yaml",
            description = "A file with these options as its keys, and faults.")
    @Nullable
    Path configFile;

    private final String defaultTopology;
    private Yaml.@Nullable Mapping config;

    FabricFlags(String defaultTopology) {
        this.defaultTopology = defaultTopology;
    }

    FabricFlags() {
        this("star:4");
    }

    /** A fabric that only the command's own children are meant to find. */
    Fabric startPrivate() throws IOException, InterruptedException {
        return start("run." + Integer.toHexString(new SplittableRandom().nextInt()));
    }

    Fabric start(String name) throws IOException, InterruptedException {
        config = configFile == null
                ? null
                : Yaml.read(configFile)
                        .mapping("topology", "link-speed", "sm", "device-name", "seed", "capture", "snaplen", "faults");
        int snap = Objects.requireNonNullElse(
                setting("snaplen", snapBytes, CaptureCommand::parseSnapBytes), Capture.Options.WHOLE_PACKETS);
        Fabric fabric = Fabric.start(
                name, options(), FaultEntries.read(config == null ? List.of() : config.list("faults")), installation());
        try {
            setting(
                    "capture",
                    capture,
                    file -> CaptureFile.start(fabric, directoryOf(capture).resolve(file), snap));
            ControlServer.serve(fabric);
        } catch (IOException | IllegalArgumentException failure) {
            fabric.close();
            throw failure;
        }
        return fabric;
    }

    private ClusterOptions options() {
        Topology plan = setting("topology", topology, text -> TopologyArgument.resolve(text, directoryOf(topology)));
        return new ClusterOptions(
                plan != null ? plan : TopologySpec.parse(defaultTopology),
                setting("link-speed", linkSpeed, LinkRate::parse),
                Objects.requireNonNullElse(
                        setting("device-name", deviceName, ClusterOptions::checkDeviceName),
                        ClusterOptions.DEFAULT_DEVICE_NAME),
                setting("sm", manager, text -> Nearest.constant("a subnet manager", text, Manager.class))
                        != Manager.NONE,
                Objects.requireNonNullElse(
                        setting("seed", seed, text -> Numbers.whole("the seed", text, Long.MIN_VALUE, Long.MAX_VALUE)),
                        ClusterOptions.DEFAULT_SEED));
    }

    /** A path in the configuration file is relative to that file. */
    private Path directoryOf(@Nullable String flag) {
        return flag != null || config == null ? Path.of("") : config.whole().directory();
    }

    private <T> @Nullable T setting(String key, @Nullable String flag, Function<String, T> parser) {
        if (flag == null) {
            Yaml value = config == null ? null : config.get(key);
            return value == null ? null : value.as(parser);
        }
        try {
            return parser.apply(flag);
        } catch (IllegalArgumentException mistake) {
            throw new IllegalArgumentException("--" + key + ": " + mistake.getMessage(), mistake);
        }
    }

    static Installation installation() {
        return new Installation(
                Path.of(System.getProperty("muslin.launcher")), Path.of(System.getProperty("muslin.shim")));
    }
}
