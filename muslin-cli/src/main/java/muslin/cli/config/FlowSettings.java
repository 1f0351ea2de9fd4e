package muslin.cli.config;

import muslin.cluster.Host;
import muslin.cluster.traffic.FlowPlan;
import muslin.text.Numbers;

/** What the flows of a pattern have in common. */
public record FlowSettings(long bytes, int sl, long startPs, double gbps) {
    public static int parseSl(String text) {
        return (int) Numbers.whole("the SL", text, 0, 15);
    }

    public FlowPlan plan(Host source, Host target) {
        return new FlowPlan(source, target, bytes, sl, startPs, gbps);
    }
}
