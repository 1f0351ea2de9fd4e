package muslin.cluster.traffic;

import java.util.ArrayList;
import java.util.List;

/** Starts waiting flows when others have signalled it. */
public final class Trigger {
    private final List<WriteFlow> flows = new ArrayList<>(1);
    private final boolean oneByOne;
    private long awaitedSignals;
    private int started;

    private Trigger(long signals, boolean oneByOne) {
        awaitedSignals = signals;
        this.oneByOne = oneByOne;
    }

    /** Starts all its flows once it has had so many signals. */
    public static Trigger barrier(long signals) {
        return new Trigger(signals, false);
    }

    /** Starts its next flow at each signal. */
    public static Trigger oneByOne() {
        return new Trigger(1, true);
    }

    public void hold(WriteFlow flow) {
        flows.add(flow);
    }

    public void signal() {
        if (--awaitedSignals <= 0) {
            int end = oneByOne ? Math.min(started + 1, flows.size()) : flows.size();
            while (started < end) {
                flows.get(started++).trigger();
            }
        }
    }
}
