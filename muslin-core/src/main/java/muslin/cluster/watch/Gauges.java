package muslin.cluster.watch;

import java.util.ArrayList;
import java.util.List;
import muslin.cluster.Cluster;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;

/** A gauge for each port. Each walk measures from the one before, and only the first allocates. */
public final class Gauges extends Survey {
    /**
     * The whole fabric.
     *
     * @param sentGbps by all hosts together
     * @param linksDown down, or waiting for a subnet manager
     * @param cabling changes when a {@link Chart} would
     */
    public record Totals(
            long modelPs, double sentGbps, int links, int linksDown, int linksDegraded, long errors, int cabling) {}

    private final List<Gauge> gauges = new ArrayList<>();
    private int cabling;
    private long modelPs;

    @Override
    void begin(Cluster cluster) {
        cabling = 0;
        modelPs = cluster.engine().nowPs();
    }

    @Override
    void visit(Node node, int firstPort, long nowPs) {
        cabling = 31 * cabling + Chart.fingerprint(node);
        int index = firstPort;
        for (Port port : node.ports()) {
            if (index == gauges.size()) {
                gauges.add(new Gauge(port, index, nowPs));
            }
            gauges.get(index++).read(nowPs);
        }
    }

    public long modelPs() {
        return modelPs;
    }

    public List<Gauge> all() {
        return gauges;
    }

    public Totals totals() {
        double sentGbps = 0;
        long errors = 0;
        int[] ports = new int[Gauge.Health.values().length];
        for (Gauge gauge : gauges) {
            sentGbps += gauge.port.node() instanceof Switch ? 0 : gauge.gbps();
            errors += gauge.errors();
            ports[gauge.health().ordinal()]++;
        }
        return new Totals(
                modelPs,
                sentGbps,
                (gauges.size() - ports[Gauge.Health.UNCABLED.ordinal()]) / 2,
                (ports[Gauge.Health.DOWN.ordinal()] + ports[Gauge.Health.INACTIVE.ordinal()]) / 2,
                ports[Gauge.Health.DEGRADED.ordinal()] / 2,
                errors,
                cabling);
    }
}
