package muslin.wire.ib;

import java.util.List;
import muslin.bits.Field;
import muslin.bits.Layout;

/** The attributes that break counters down: rows of equal fields, selected as those of {@link PortCounters} are. */
public enum PortDetails {
    RECEIVE_ERRORS(0x0015, "PortRcvErrorDetails", 16, 6),
    TRANSMIT_DISCARDS(0x0016, "PortXmitDiscardDetails", 16, 4),
    RECEIVED(0x0017, "PortOpRcvCounters", 32, 2),
    LANE_PACKETS(0x0019, "PortVLOpPackets", 16, 16),
    LANE_DATA(0x001A, "PortVLOpData", 32, 16),
    LANE_WAITS(0x001C, "PortVLXmitWaitCounters", 16, 16),
    LEVEL_SENT(0x0036, "PortXmitDataSL", 32, 16),
    LEVEL_RECEIVED(0x0037, "PortRcvDataSL", 32, 16);

    private final int id;
    private final String attributeName;
    private final int width;
    private final int count;

    PortDetails(int id, String attributeName, int width, int count) {
        this.id = id;
        this.attributeName = attributeName;
        this.width = width;
        this.count = count;
    }

    public int id() {
        return id;
    }

    public List<Field> fields() {
        return new Layout(attributeName, 4 + count * width / 8).fields("Counter", 32, width, count);
    }
}
