package muslin.wire;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** Global Route Header. */
public final class Grh {
    public static final int BYTES = 40;
    public static final Layout LAYOUT = new Layout("GRH", BYTES);
    public static final Field VERSION = LAYOUT.field("IPVer", 0, 4);
    public static final Field TRAFFIC_CLASS = LAYOUT.field("TClass", 4, 8);
    public static final Field FLOW_LABEL = LAYOUT.field("FlowLabel", 12, 20);
    public static final Field PAYLOAD_BYTES = LAYOUT.field("PayLen", 32, 16);
    public static final Field NEXT_HEADER = LAYOUT.field("NxtHdr", 48, 8);
    public static final Field HOP_LIMIT = LAYOUT.field("HopLmt", 56, 8);
    public static final LongField SOURCE_PREFIX = LAYOUT.longField("SGIDPrefix", 64);
    public static final LongField SOURCE_GUID = LAYOUT.longField("SGIDGuid", 128);
    public static final LongField DESTINATION_PREFIX = LAYOUT.longField("DGIDPrefix", 192);
    public static final LongField DESTINATION_GUID = LAYOUT.longField("DGIDGuid", 256);

    public static final int IP_VERSION = 6;
    public static final int NEXT_IS_BTH = 0x1B;
    public static final long LINK_LOCAL_PREFIX = 0xFE80_0000_0000_0000L;

    private Grh() {}
}
