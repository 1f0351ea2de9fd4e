package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;

/** The MCMemberRecord attribute, and the bits of the component mask that name its fields. */
public final class McMemberRecord {
    public static final int ID = 0x0038;
    public static final Layout LAYOUT = new Layout("MCMemberRecord", 56);
    public static final GidField MGID = GidField.in(LAYOUT, "MGID", 0);
    public static final GidField PORT_GID = GidField.in(LAYOUT, "PortGID", 128);
    public static final Field QKEY = LAYOUT.field("Q_Key", 256, 32);
    public static final Field MLID = LAYOUT.field("MLID", 288, 16);
    public static final Field MTU_SELECTOR = LAYOUT.field("MTUSelector", 304, 2);
    public static final Field MTU = LAYOUT.field("MTU", 306, 6);
    public static final Field TRAFFIC_CLASS = LAYOUT.field("TClass", 312, 8);
    public static final Field PKEY = LAYOUT.field("P_Key", 320, 16);
    public static final Field RATE_SELECTOR = LAYOUT.field("RateSelector", 336, 2);
    public static final Field RATE = LAYOUT.field("Rate", 338, 6);
    public static final Field LIFETIME_SELECTOR = LAYOUT.field("PacketLifeTimeSelector", 344, 2);
    public static final Field LIFETIME = LAYOUT.field("PacketLifeTime", 346, 6);
    public static final Field SL = LAYOUT.field("SL", 352, 4);
    public static final Field FLOW_LABEL = LAYOUT.field("FlowLabel", 356, 20);
    public static final Field HOP_LIMIT = LAYOUT.field("HopLimit", 376, 8);
    public static final Field SCOPE = LAYOUT.field("Scope", 384, 4);
    public static final Field JOIN_STATE = LAYOUT.field("JoinState", 388, 4);

    public static final long WITH_MGID = 1;
    public static final long WITH_PORT_GID = 1 << 1;
    public static final long WITH_QKEY = 1 << 2;
    public static final long WITH_TRAFFIC_CLASS = 1 << 6;
    public static final long WITH_PKEY = 1 << 7;
    public static final long WITH_SL = 1 << 12;
    public static final long WITH_FLOW_LABEL = 1 << 13;
    public static final long WITH_JOIN_STATE = 1 << 16;

    /** What every join and leave gives. */
    public static final long WITH_MEMBER = WITH_MGID | WITH_PORT_GID | WITH_JOIN_STATE;

    /** What a join must add if it is to create the group. */
    public static final long WITH_GROUP = WITH_QKEY | WITH_TRAFFIC_CLASS | WITH_PKEY | WITH_SL | WITH_FLOW_LABEL;

    public static final int FULL_MEMBER = 1;
    public static final int NON_MEMBER = 2;
    public static final int SEND_ONLY_FULL_MEMBER = 8;

    /** The first 32 bits of a link-local MGID that the SA has made up. */
    public static final int ASSIGNED_PREFIX = 0xFF12_A01B;

    private McMemberRecord() {}
}
