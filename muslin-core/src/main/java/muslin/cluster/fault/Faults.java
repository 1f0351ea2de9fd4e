package muslin.cluster.fault;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.Stream;
import muslin.cluster.Cluster;
import muslin.cluster.Places;
import muslin.engine.Engine;
import muslin.fabric.Link;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.text.Nearest;

/** The faults of one cluster. */
public final class Faults {
    public static final int CAPACITY = 4096;

    /** A fault, and how many packets, links or QPs it has hit. */
    public record Entry(int id, String fault, String state, long fired) {}

    private final Cluster cluster;
    private final Places places;
    private final SequencedMap<Integer, Fault> faults = new LinkedHashMap<>();
    private final Inlets inlets = new Inlets();
    private final Map<Link, List<FaultPlan>> degradations = new HashMap<>();
    private int lastId;

    public Faults(Cluster cluster) {
        this.cluster = cluster;
        places = new Places(cluster);
    }

    /** Returns the fault's id. If it throws, nothing has changed. */
    public int add(FaultPlan plan) {
        plan.checkComplete();
        var fault = new Fault(cluster.engine(), lastId + 1, plan, this::effectOf);
        if (faults.size() == CAPACITY) {
            Fault forgotten = faults.values().stream()
                    .filter(old -> old.state == Fault.State.ENDED)
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(CAPACITY + " faults are set already"));
            faults.remove(forgotten.id);
        }
        faults.put(++lastId, fault);
        fault.start();
        return fault.id;
    }

    private Fault.Effect effectOf(Fault fault) {
        FaultPlan plan = fault.plan;
        Engine engine = cluster.engine();
        return switch (plan.kind) {
            case DROP, CORRUPT, DUPLICATE, REORDER, DELAY ->
                new PacketFault(cluster, inlets, fault, places.links(plan.place));
            case SILENCE -> new PacketFault(cluster, inlets, fault, portsOfNode(plan.place));
            case LINK_DOWN -> new Outage(engine, fault, places.links(plan.place));
            case DEGRADE -> new Degradation(degradations, fault, places.links(plan.place));
            case SLOW_HOST -> new SlowHost(fault, places.host(plan.place));
            case QP_ERROR -> new QpError(fault, places.host(plan.place));
        };
    }

    private List<Port> portsOfNode(String name) {
        Node node = places.node(name);
        Stream<? extends Node> parts = node instanceof Switch ? Stream.of(node) : places.host(name).adapters().stream();
        return parts.flatMap(part -> part.ports().stream())
                .filter(port -> port.peer() != null)
                .toList();
    }

    public List<Entry> list() {
        return faults.values().stream()
                .map(fault -> new Entry(fault.id, fault.plan.toString(), Nearest.label(fault.state), fault.fired))
                .toList();
    }

    public boolean has(int id) {
        return faults.containsKey(id);
    }

    public void clear(int id) {
        Fault fault = faults.remove(id);
        if (fault == null) {
            throw new IllegalArgumentException("there is no fault " + id
                    + (faults.isEmpty()
                            ? ", nor any other"
                            : "; the nearest are "
                                    + Nearest.to(
                                            String.valueOf(id),
                                            faults.keySet().stream()
                                                    .map(String::valueOf)
                                                    .toList())));
        }
        fault.end();
    }
}
