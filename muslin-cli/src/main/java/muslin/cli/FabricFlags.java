package muslin.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.Function;
import muslin.Fabric;
import muslin.FabricOptions;
import muslin.cluster.Topology;
import muslin.cluster.TopologySpec;
import muslin.fabric.LinkRate;
import muslin.live.Installation;
import picocli.CommandLine.Option;

/** The options of the commands that start a fabric. */
final class FabricFlags {
    @Option(
            names = {"-t", "--topology"},
            paramLabel = "SPEC",
            description = "star:N (N hosts on one switch) or fat-tree:radix=K,levels=L. Either may go on with"
                    + " ,adapters=A,ports=P,lmc=M. Default: ${DEFAULT-VALUE}.")
    String topology;

    @Option(
            names = "--link-speed",
            paramLabel = "SPEED",
            description = "A width and a generation, such as 4xEDR, or a data rate, such as 100G."
                    + " Default: ${DEFAULT-VALUE}.")
    String linkSpeed = "4xHDR";

    @Option(
            names = "--device-name",
            paramLabel = "NAME",
            description = "What programs see each host's adapter as. Default: ${DEFAULT-VALUE}.")
    String deviceName = "muslin0";

    FabricFlags(String defaultTopology) {
        topology = defaultTopology;
    }

    FabricFlags() {
        this("star:4");
    }

    /** A fabric that only the command's own children are meant to find. */
    Fabric startPrivate() throws IOException, InterruptedException {
        return start("run." + Integer.toHexString(new SplittableRandom().nextInt()));
    }

    Fabric start(String name) throws IOException, InterruptedException {
        Topology plan = parse("--topology", topology, TopologySpec::parse);
        LinkRate rate = parse("--link-speed", linkSpeed, LinkRate::parse);
        FabricOptions options = parse("--device-name", deviceName, device -> new FabricOptions(plan, rate, device));
        Fabric fabric = Fabric.start(name, options, installation());
        ControlServer.serve(fabric);
        return fabric;
    }

    static Installation installation() {
        return new Installation(
                Path.of(System.getProperty("muslin.launcher")), Path.of(System.getProperty("muslin.shim")));
    }

    private static <T> T parse(String option, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException mistake) {
            throw new IllegalArgumentException(option + ": " + mistake.getMessage(), mistake);
        }
    }
}
