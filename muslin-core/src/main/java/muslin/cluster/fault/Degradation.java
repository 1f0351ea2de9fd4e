package muslin.cluster.fault;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import muslin.fabric.Link;
import muslin.fabric.LinkRate;
import muslin.fabric.LinkSpeed;
import muslin.fabric.Port;

/** Makes links narrower or slower. Of several on one link, the least width and the least speed hold. */
final class Degradation implements Fault.Effect {
    private final Map<Link, List<FaultPlan>> inForce;
    private final Fault fault;
    private final Set<Link> links = new LinkedHashSet<>();

    Degradation(Map<Link, List<FaultPlan>> inForce, Fault fault, List<Port> ports) {
        this.inForce = inForce;
        this.fault = fault;
        FaultPlan plan = fault.plan;
        for (Port port : ports) {
            Link link = requireNonNull(port.link());
            LinkRate full = link.fullRate();
            if (plan.width > full.width() || (plan.speed != null && plan.speed.compareTo(full.speed()) > 0)) {
                throw new IllegalArgumentException("the link at " + port.name() + " is only " + full);
            }
            if (plan.width != FaultPlan.UNSET && !port.layer().hasWidth(plan.width)) {
                throw new IllegalArgumentException("only Omni-Path has links of width " + plan.width + "x");
            }
            links.add(link);
        }
    }

    @Override
    public void begin() {
        for (Link link : links) {
            fault.fired++;
            inForce.computeIfAbsent(link, _ -> new ArrayList<>()).add(fault.plan);
            retrain(link);
        }
    }

    @Override
    public void end() {
        for (Link link : links) {
            requireNonNull(inForce.get(link)).remove(fault.plan);
            retrain(link);
        }
    }

    private void retrain(Link link) {
        int width = link.fullRate().width();
        LinkSpeed speed = link.fullRate().speed();
        for (FaultPlan plan : requireNonNull(inForce.get(link))) {
            width = plan.width == FaultPlan.UNSET ? width : Math.min(width, plan.width);
            speed = plan.speed == null || plan.speed.compareTo(speed) > 0 ? speed : plan.speed;
        }
        link.retrainTo(link.fullRate().degradedTo(width, speed));
    }
}
