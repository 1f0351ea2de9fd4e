package muslin.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import muslin.cluster.Topology;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code muslin topology}. */
@Command(description = "Check a topology.")
final class TopologyCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SPEC", description = TopologyArgument.HELP)
    String source = "";

    @Override
    public Integer call() {
        Topology topology = TopologyArgument.resolve(source, Path.of(""));
        System.out.printf(
                "%d nodes, %d links%n",
                topology.nodes().size(), topology.cables().size());
        return 0;
    }
}
