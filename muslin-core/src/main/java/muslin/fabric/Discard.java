package muslin.fabric;

/** Why a port throws a packet away. Each reason is counted on its own, and in the counter that sums it up. */
public enum Discard {
    LINK_INACTIVE(PortCounter.XMIT_DISCARDS),
    NEIGHBOR_MTU(PortCounter.XMIT_DISCARDS),
    PARTITION_INBOUND(PortCounter.RCV_CONSTRAINT_ERRORS),
    PARTITION_OUTBOUND(PortCounter.XMIT_CONSTRAINT_ERRORS),
    HEAD_OF_QUEUE_LIFETIME(PortCounter.XMIT_DISCARDS),
    QUEUE_FULL(PortCounter.XMIT_DISCARDS),
    MANAGEMENT_QUEUE_FULL(PortCounter.VL15_DROPPED),
    BUFFER_OVERRUN(PortCounter.EXCESSIVE_BUFFER_OVERRUNS),
    BAD_CRC(PortCounter.RCV_ERRORS),
    DLID_MAPPING(PortCounter.RCV_SWITCH_RELAY_ERRORS),
    VL_MAPPING(PortCounter.RCV_SWITCH_RELAY_ERRORS),
    LOOPING(PortCounter.RCV_SWITCH_RELAY_ERRORS),
    /** As {@link #VL_MAPPING}, but at the port that sends. */
    NO_LANE(PortCounter.XMIT_DISCARDS);

    final PortCounter summary;

    Discard(PortCounter summary) {
        this.summary = summary;
    }
}
