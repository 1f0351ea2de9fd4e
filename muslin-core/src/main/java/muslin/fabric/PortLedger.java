package muslin.fabric;

import muslin.engine.Counters;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/** What a port has counted. Its lanes tally lazily, so no counters from here may be kept across events. */
public final class PortLedger {
    final Counters<PortCounter> totals = new Counters<>(PortCounter.COUNT);
    private final Port port;
    private final Transmitter transmitter;
    private final @Nullable Lane[] lanes;
    private @Nullable Counters<Discard> discards;
    private @Nullable LevelCounters levels;
    private @Nullable FirstErrors firstErrors;

    PortLedger(Port port, Transmitter transmitter, @Nullable Lane[] lanes) {
        this.port = port;
        this.transmitter = transmitter;
        this.lanes = lanes;
    }

    void update() {
        transmitter.countWaits(lanes);
        for (Lane lane : lanes) {
            if (lane != null) {
                lane.postTally(port);
            }
        }
    }

    /** Null for a lane that has never been used. */
    public @Nullable Counters<PortCounter> laneCounters(int vl) {
        update();
        Lane lane = lanes[vl];
        return lane == null ? null : lane.counters;
    }

    /** Null for a lane that has lost nothing. */
    public @Nullable Counters<LaneLoss> laneLosses(int vl) {
        Lane lane = lanes[vl];
        return lane == null ? null : lane.losses;
    }

    public LevelCounters levelCounters() {
        update();
        return levels();
    }

    LevelCounters levels() {
        if (levels == null) {
            levels = new LevelCounters();
        }
        return levels;
    }

    public Counters<Discard> discards() {
        if (discards == null) {
            discards = new Counters<>(Discard.values().length);
        }
        return discards;
    }

    public FirstErrors firstErrors() {
        if (firstErrors == null) {
            firstErrors = new FirstErrors();
        }
        return firstErrors;
    }

    /** Does not end the packet. */
    public void countError(Packet packet, Discard reason) {
        totals.increment(reason.summary);
        discards().increment(reason);
        firstErrors().note(reason, packet);
    }
}
