package muslin.fabric;

import muslin.engine.Counters;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/** One virtual lane of a port. */
final class Lane {
    final int vl;
    final Credits credits = new Credits();
    final Counters<PortCounter> counters = new Counters<>(PortCounter.PER_LANE.size());

    /** The packet that is next on the wire, pulled and waiting for credits. */
    @Nullable
    Packet head;

    Lane(int vl) {
        this.vl = vl;
    }
}
