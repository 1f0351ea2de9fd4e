package muslin.cluster.traffic;

import java.util.ArrayList;
import java.util.List;
import muslin.cluster.Endpoint;
import muslin.engine.Engine;
import muslin.wire.TimeoutCode;

/** Flows on one cluster, with a common start. */
public final class Workload {
    /** A ring allreduce on 1,024 hosts is half of it. */
    public static final int MOST_FLOWS = 1 << 22;

    /** Of one pattern. Each holds two QPs. */
    public static final int MOST_AT_ONCE = 1 << 18;

    private static final int LONGEST_TIMEOUT_CODE = 31;

    final Engine engine;
    int timeoutCode = Endpoint.USUAL_TIMEOUT_CODE;

    private final long startPs;
    private final List<WriteFlow> flows = new ArrayList<>();
    private Runnable onOver = () -> {};
    private long deliveredBytes;
    private int active;
    private boolean closing;

    public Workload(Engine engine) {
        this.engine = engine;
        startPs = engine.nowPs();
    }

    public static double micros(long ps) {
        return (double) ps / Engine.MICROSECOND;
    }

    /** To a millionth, which keeps the output short. */
    public static double gbps(long bytes, long durationPs) {
        return durationPs == 0 ? 0 : Math.rint(bytes * 8e9 / durationPs) / 1e6;
    }

    /** For the flows that start from now on. It is rounded up to one that a QP can have. */
    public void setAckTimeoutPs(long timeoutPs) {
        timeoutCode = 1;
        while (timeoutCode < LONGEST_TIMEOUT_CODE && TimeoutCode.durationPs(timeoutCode) < timeoutPs) {
            timeoutCode++;
        }
    }

    /** Adds a flow that starts after its plan's delay. */
    public WriteFlow start(FlowPlan plan) {
        WriteFlow flow = add(plan);
        flow.trigger();
        return flow;
    }

    /** Adds a flow that waits for {@link WriteFlow#trigger}. */
    public WriteFlow add(FlowPlan plan) {
        checkRoom(1);
        var flow = new WriteFlow(this, plan);
        flows.add(flow);
        return flow;
    }

    void checkRoom(long more) {
        if (flows.size() + more > MOST_FLOWS) {
            throw new IllegalArgumentException(
                    "that makes " + (flows.size() + more) + " flows, and the limit is " + MOST_FLOWS);
        }
    }

    public List<WriteFlow> flows() {
        return flows;
    }

    public List<FlowResult> results() {
        return flows.stream().map(WriteFlow::result).toList();
    }

    public long deliveredBytes() {
        return deliveredBytes;
    }

    public long elapsedPs() {
        return engine.nowPs() - startPs;
    }

    /** Whether no flow runs or is due to start. */
    public boolean isOver() {
        return active == 0;
    }

    /** Whether some running flow has delivered nothing since this was last asked. */
    public boolean hasStalledFlow() {
        boolean any = false;
        for (WriteFlow flow : flows) {
            any |= flow.hasStalled();
        }
        return any;
    }

    public void whenOver(Runnable action) {
        onOver = action;
    }

    /** Starts and posts nothing more, and lets what is posted complete. */
    public void drain() {
        closing = true;
        flows.forEach(WriteFlow::drain);
    }

    /** Ends all flows at once. Their packets that are under way will find no QP. */
    public void stop() {
        closing = true;
        flows.forEach(WriteFlow::stop);
    }

    boolean isClosing() {
        return closing;
    }

    void countDelivered(int bytes) {
        deliveredBytes += bytes;
    }

    void flowTriggered() {
        active++;
    }

    void flowEnded() {
        if (--active == 0) {
            onOver.run();
        }
    }
}
