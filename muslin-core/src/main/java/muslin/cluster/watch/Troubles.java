package muslin.cluster.watch;

import java.util.List;
import muslin.adapter.Adapter;
import muslin.cluster.Cluster;
import muslin.cluster.Explanation;
import muslin.fabric.Node;

/** The latest explanations. Only those are put into words. */
public final class Troubles extends Survey {
    private final int most;
    private List<Explanation> latest = List.of();

    public Troubles(int most) {
        this.most = most;
    }

    @Override
    void visit(Node node, int firstPort, long nowPs) {
        if (node instanceof Adapter adapter) {
            adapter.transport().noteStalls();
        }
    }

    @Override
    void finish(Cluster cluster) {
        latest = cluster.engine().journal().entries().reversed().stream()
                .filter(entry -> !entry.kind().routine)
                .limit(most)
                .map(entry -> Explanation.of(cluster, entry))
                .toList();
    }

    /** Newest first. */
    public List<Explanation> latest() {
        return latest;
    }
}
