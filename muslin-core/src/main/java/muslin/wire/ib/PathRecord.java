package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The PathRecord attribute, and the bits of the component mask that name its fields. */
public final class PathRecord {
    public static final int ID = 0x0035;
    public static final Layout LAYOUT = new Layout("PathRecord", 64);
    public static final LongField SERVICE_ID = LAYOUT.longField("ServiceID", 0);
    public static final GidField DGID = GidField.in(LAYOUT, "DGID", 64);
    public static final GidField SGID = GidField.in(LAYOUT, "SGID", 192);
    public static final Field DLID = LAYOUT.field("DLID", 320, 16);
    public static final Field SLID = LAYOUT.field("SLID", 336, 16);
    public static final Field FLOW_LABEL = LAYOUT.field("FlowLabel", 356, 20);
    public static final Field HOP_LIMIT = LAYOUT.field("HopLimit", 376, 8);
    public static final Field TRAFFIC_CLASS = LAYOUT.field("TClass", 384, 8);
    public static final Field REVERSIBLE = LAYOUT.field("Reversible", 392, 1);
    public static final Field PATHS = LAYOUT.field("NumbPath", 393, 7);
    public static final Field PKEY = LAYOUT.field("P_Key", 400, 16);
    public static final Field QOS_CLASS = LAYOUT.field("QoSClass", 416, 12);
    public static final Field SL = LAYOUT.field("SL", 428, 4);
    public static final Field MTU_SELECTOR = LAYOUT.field("MTUSelector", 432, 2);
    public static final Field MTU = LAYOUT.field("MTU", 434, 6);
    public static final Field RATE_SELECTOR = LAYOUT.field("RateSelector", 440, 2);
    public static final Field RATE = LAYOUT.field("Rate", 442, 6);
    public static final Field LIFETIME_SELECTOR = LAYOUT.field("PacketLifeTimeSelector", 448, 2);
    public static final Field LIFETIME = LAYOUT.field("PacketLifeTime", 450, 6);

    public static final long WITH_SERVICE_ID = 3;
    public static final long WITH_DGID = 1 << 2;
    public static final long WITH_SGID = 1 << 3;
    public static final long WITH_TRAFFIC_CLASS = 1 << 10;
    public static final long WITH_REVERSIBLE = 1 << 11;
    public static final long WITH_PATHS = 1 << 12;
    public static final long WITH_PKEY = 1 << 13;
    public static final long WITH_QOS_CLASS = 1 << 14;

    private PathRecord() {}
}
