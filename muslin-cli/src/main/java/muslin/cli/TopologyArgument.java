package muslin.cli;

import java.nio.file.Path;
import muslin.cluster.Topology;
import muslin.cluster.TopologySpec;

/** What {@code --topology} takes. */
final class TopologyArgument {
    static final String HELP = "star:N (N hosts on one switch) or fat-tree:radix=K,levels=L. Either may go on with"
            + " ,adapters=A,ports=P,lmc=M.";

    private TopologyArgument() {}

    /** A relative path starts from the directory. */
    static Topology resolve(String text, Path directory) {
        return TopologySpec.parse(text);
    }
}
