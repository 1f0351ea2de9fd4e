package muslin.mgmt.opa;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import muslin.fabric.Discard;
import muslin.fabric.LaneLoss;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.mgmt.Gauge;

/** The performance agent's counters, in the order of their records and of the mask that clears them. */
@SuppressWarnings("ImmutableEnumChecker") // A gauge holds no state.
enum OpaCounter {
    XMIT_DATA(PortCounter.XMIT_DATA),
    RCV_DATA(PortCounter.RCV_DATA),
    XMIT_PACKETS(PortCounter.XMIT_PACKETS),
    RCV_PACKETS(PortCounter.RCV_PACKETS),
    MULTICAST_XMIT_PACKETS(PortCounter.MULTICAST_XMIT_PACKETS),
    MULTICAST_RCV_PACKETS(PortCounter.MULTICAST_RCV_PACKETS),
    XMIT_WAIT(PortCounter.XMIT_WAIT),
    CONGESTION_DISCARDS(Gauge.of(Discard.HEAD_OF_QUEUE_LIFETIME), vl -> Gauge.ofLane(vl, LaneLoss.EXPIRED)),
    RCV_FECN(PortCounter.RCV_FECN),
    RCV_BECN(PortCounter.RCV_BECN),
    TIME_CONGESTED,
    WASTED_BANDWIDTH,
    WAIT_DATA,
    RCV_BUBBLE,
    MARKED_FECN(PortCounter.MARKED_FECN),
    RCV_CONSTRAINT_ERRORS(PortCounter.RCV_CONSTRAINT_ERRORS),
    RELAY_ERRORS(PortCounter.RCV_SWITCH_RELAY_ERRORS),
    XMIT_DISCARDS(Gauge.of(PortCounter.XMIT_DISCARDS), vl -> Gauge.ofLane(vl, LaneLoss.DISCARDED)),
    XMIT_CONSTRAINT_ERRORS(PortCounter.XMIT_CONSTRAINT_ERRORS),
    REMOTE_PHYSICAL_ERRORS(PortCounter.RCV_REMOTE_PHYSICAL_ERRORS),
    INTEGRITY_ERRORS(PortCounter.LOCAL_LINK_INTEGRITY_ERRORS),
    RCV_ERRORS(PortCounter.RCV_ERRORS),
    BUFFER_OVERRUNS(PortCounter.EXCESSIVE_BUFFER_OVERRUNS),
    CONFIGURATION_ERRORS,
    RECOVERIES(PortCounter.LINK_ERROR_RECOVERIES),
    LINK_DOWNED(PortCounter.LINK_DOWNED),
    UNCORRECTABLE_ERRORS;

    static final List<OpaCounter> ALL = List.of(values());
    static final List<OpaCounter> DATA = ALL.subList(0, RCV_CONSTRAINT_ERRORS.ordinal());
    static final List<OpaCounter> ERRORS = ALL.subList(DATA.size(), ALL.size());
    static final List<OpaCounter> LANE_DATA = DATA.stream()
            .filter(counter -> counter != MULTICAST_XMIT_PACKETS && counter != MULTICAST_RCV_PACKETS)
            .toList();

    private final Gauge ofPort;
    private final List<Gauge> ofLanes;

    /** Of something that cannot happen here. */
    OpaCounter() {
        this(Gauge.NEVER, _ -> Gauge.NEVER);
    }

    OpaCounter(PortCounter counter) {
        this(Gauge.of(counter), vl -> PortCounter.PER_LANE.contains(counter) ? Gauge.ofLane(vl, counter) : Gauge.NEVER);
    }

    OpaCounter(Gauge ofPort, IntFunction<Gauge> ofLane) {
        this.ofPort = ofPort;
        ofLanes = IntStream.range(0, Port.LANES).mapToObj(ofLane).toList();
    }

    /** A count too large for its field sticks at the field's largest value. */
    long read(Port port) {
        long count = ofPort.read().applyAsLong(port);
        return switch (this) {
            case RECOVERIES, LINK_DOWNED -> Math.min(count, 0xFFFF_FFFFL);
            default -> count;
        };
    }

    void put(Port port, ByteBuffer record) {
        switch (this) {
            case RECOVERIES, LINK_DOWNED -> record.putInt((int) read(port));
            case UNCORRECTABLE_ERRORS -> record.put((byte) read(port));
            default -> record.putLong(read(port));
        }
    }

    void putLane(Port port, int vl, ByteBuffer record) {
        record.putLong(ofLanes.get(vl).read().applyAsLong(port));
    }

    /** The first counter has the highest bit. */
    boolean isIn(int mask) {
        return mask << ordinal() < 0;
    }

    /** The port's, and all its lanes'. */
    void clear(Port port) {
        ofPort.clear().accept(port);
        ofLanes.forEach(lane -> lane.clear().accept(port));
    }
}
