package muslin.cluster.watch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;

/** The nodes and the cables. Good for one walk. */
public final class Chart extends Survey {
    /** A node, whose port 1 has the index {@code firstPort}. */
    public record Entry(String name, String description, String guid, String kind, int lid, int firstPort, int ports) {}

    /** The indices of a cable's two ports. */
    public record Cable(int one, int other) {}

    private final List<Entry> nodes = new ArrayList<>();
    private final List<Cable> cables = new ArrayList<>();
    private final Map<Node, Integer> firstPorts = new HashMap<>();

    static Entry entryOf(Node node, int firstPort) {
        return new Entry(
                node.name(),
                node.description(),
                "0x" + HexFormat.of().toHexDigits(node.guid()),
                node instanceof Switch ? "switch" : node.isRouter() ? "router" : "adapter",
                shownLid(node.endPorts().getFirst()),
                firstPort,
                node.ports().size());
    }

    static int shownLid(EndPort port) {
        return port.address().addressing().shownLid(port.address().lid());
    }

    /** Changes when what a chart has of the node does. */
    static int fingerprint(Node node) {
        int hash = 31 * node.description().hashCode() + Long.hashCode(node.guid());
        hash = 31 * hash + node.endPorts().getFirst().address().lid();
        for (Port port : node.ports()) {
            Port peer = port.peer();
            hash = 31 * hash + (peer == null ? 0 : 257 * peer.node().name().hashCode() + peer.number());
        }
        return hash;
    }

    @Override
    void visit(Node node, int firstPort, long nowPs) {
        nodes.add(entryOf(node, firstPort));
        firstPorts.put(node, firstPort);
        for (Port port : node.ports()) {
            Port peer = port.peer();
            Integer peersFirst = peer == null ? null : firstPorts.get(peer.node());
            if (peer != null && peersFirst != null && peersFirst + peer.number() < firstPort + port.number()) {
                cables.add(new Cable(peersFirst + peer.number() - 1, firstPort + port.number() - 1));
            }
        }
    }

    public List<Entry> nodes() {
        return nodes;
    }

    public List<Cable> cables() {
        return cables;
    }
}
