package muslin.cluster.fault;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SplittableRandom;
import muslin.cluster.Cluster;
import muslin.fabric.Port;

/** A fault that picks packets off links. */
final class PacketFault implements Fault.Effect {
    private final Inlets inlets;
    private final List<Ambush> ambushes = new ArrayList<>();

    PacketFault(Cluster cluster, Inlets inlets, Fault fault, List<Port> places) {
        this.inlets = inlets;
        var receivers = new LinkedHashSet<Port>();
        for (Port port : places) {
            if (fault.plan.direction != FaultPlan.Direction.IN) {
                receivers.add(requireNonNull(port.peer()));
            }
            if (fault.plan.direction != FaultPlan.Direction.OUT) {
                receivers.add(port);
            }
        }
        // A stream for each direction of each link, so that the traffic of one does not change another's luck.
        var seeds = new SplittableRandom(new SplittableRandom(cluster.options().seed()).nextLong() ^ fault.id);
        for (Port port : receivers) {
            ambushes.add(new Ambush(cluster, fault, port, seeds.split()));
        }
    }

    @Override
    public void begin() {
        ambushes.forEach(inlets::add);
    }

    @Override
    public void end() {
        ambushes.forEach(ambush -> ambush.whenEmpty(() -> inlets.remove(ambush)));
    }
}
