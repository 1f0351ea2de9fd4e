package muslin.sm;

import java.util.List;
import java.util.function.Consumer;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;

/** A spanning tree by which the switches take one multicast LID to every adapter. It follows the links once started. */
public final class FloodTree {
    private final List<Node> nodes;
    private final MulticastTree tree;
    private final Timer respan;
    private boolean started;

    public FloodTree(Engine engine, List<Node> nodes, int mlid) {
        this.nodes = nodes;
        tree = new MulticastTree(mlid);
        respan = new Timer(engine, this::span);
    }

    /** Does nothing the second time. */
    public void start() {
        if (!started) {
            started = true;
            span();
            Consumer<Port> watcher = _ -> respan.start(0);
            nodes.forEach(node -> node.watch(watcher));
        }
    }

    private void span() {
        tree.span(nodes.stream()
                .filter(node -> !(node instanceof Switch))
                .flatMap(node -> node.ports().stream())
                .filter(port -> port.state() == PortState.ACTIVE)
                .map(port -> new MulticastTree.Leaf(port, true))
                .toList());
    }
}
