package muslin.cluster.watch;

import java.util.List;
import muslin.cluster.Cluster;
import muslin.fabric.Node;

/**
 * A walk over all nodes that the model's owner takes in slices, with the model running in between. A node is seen at
 * one moment; different nodes may not be. The results belong to the thread that has waited for the walk.
 */
public abstract class Survey {
    private static final int SLICE_PORTS = 512;

    private int nextNode;
    private int nextPort;

    Survey() {}

    /** Takes the next slice, and tells whether there is more. After the last one it can begin again. */
    public final boolean advance(Cluster cluster) {
        List<Node> nodes = cluster.nodes();
        if (nextNode == 0) {
            begin(cluster);
        }
        for (int limit = nextPort + SLICE_PORTS; nextNode < nodes.size() && nextPort < limit; nextNode++) {
            Node node = nodes.get(nextNode);
            visit(node, nextPort, cluster.engine().nowPs());
            nextPort += node.ports().size();
        }
        if (nextNode < nodes.size()) {
            return true;
        }
        nextNode = 0;
        nextPort = 0;
        finish(cluster);
        return false;
    }

    void begin(Cluster cluster) {}

    /** Ports are indexed from 0 through the whole cluster, cabled or not, so an index never changes. */
    abstract void visit(Node node, int firstPort, long nowPs);

    void finish(Cluster cluster) {}
}
