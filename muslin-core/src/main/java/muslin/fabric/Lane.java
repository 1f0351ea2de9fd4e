package muslin.fabric;

import muslin.engine.Counters;
import muslin.engine.Timer;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/** One virtual lane of a port. */
final class Lane {
    final int vl;
    final Credits credits = new Credits();
    final Counters<PortCounter> counters = new Counters<>(PortCounter.PER_LANE.size());

    /** The packet that is next on the wire, pulled and held up. */
    @Nullable
    Packet head;

    /** Up to when the head's wait has been counted. */
    long waitCountedPs;

    /** Runs while the head waits, if its life is limited. */
    @Nullable
    Timer headLife;

    /** How many heads in a row have outlived it. */
    int expiries;

    /** While the lane is stalled, a head that is held up is discarded at once. */
    boolean stalled;

    long stalledUntilPs;

    Lane(int vl) {
        this.vl = vl;
    }
}
