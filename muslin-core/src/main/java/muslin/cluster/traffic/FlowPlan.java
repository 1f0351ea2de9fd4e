package muslin.cluster.traffic;

import muslin.cluster.Host;

/**
 * What a flow is to do.
 *
 * @param startPs how long after it is added, or triggered, the flow starts
 * @param gbps the most that it offers, counting payload alone
 */
public record FlowPlan(Host source, Host target, long bytes, int sl, long startPs, double gbps) {
    public static final long ENDLESS = Long.MAX_VALUE;
    public static final double UNLIMITED = Double.POSITIVE_INFINITY;

    /** A flow on SL 0 that starts at once, and goes on as fast as it can until it is stopped. */
    public static FlowPlan endless(Host source, Host target) {
        return new FlowPlan(source, target, ENDLESS, 0, 0, UNLIMITED);
    }

    public FlowPlan withBytes(long size) {
        return new FlowPlan(source, target, size, sl, startPs, gbps);
    }

    public FlowPlan withSl(int level) {
        return new FlowPlan(source, target, bytes, level, startPs, gbps);
    }

    public FlowPlan withStartPs(long delayPs) {
        return new FlowPlan(source, target, bytes, sl, delayPs, gbps);
    }

    public FlowPlan withGbps(double limit) {
        return new FlowPlan(source, target, bytes, sl, startPs, limit);
    }
}
