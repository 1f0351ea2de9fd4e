package muslin.cluster.watch;

import java.util.ArrayList;
import java.util.List;
import muslin.cluster.Cluster;
import muslin.fabric.Node;
import muslin.fabric.Port;

/** Every counter of every port. A walk overwrites the one before. */
public final class CounterCopies extends Survey {
    private final List<Chart.Entry> nodes = new ArrayList<>();
    private final List<PortCopy> ports = new ArrayList<>();
    private long modelNs;

    @Override
    void begin(Cluster cluster) {
        nodes.clear();
        modelNs = cluster.engine().elapsedNs();
    }

    @Override
    void visit(Node node, int firstPort, long nowPs) {
        nodes.add(Chart.entryOf(node, firstPort));
        int index = firstPort;
        for (Port port : node.ports()) {
            if (index == ports.size()) {
                ports.add(new PortCopy(port));
            }
            ports.get(index++).read();
        }
    }

    public List<Chart.Entry> nodes() {
        return nodes;
    }

    public List<PortCopy> ports() {
        return ports;
    }

    public long modelNs() {
        return modelNs;
    }
}
