package muslin.wire.opa;

import java.util.List;
import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The attributes of subnet management, and the layouts of those that hold next to nothing. */
public final class OpaSmp {
    public static final int NODE_DESCRIPTION = 0x10;
    public static final int NODE_INFO = 0x11;
    public static final int SWITCH_INFO = 0x12;
    public static final int PORT_INFO = 0x15;
    public static final int PKEY_TABLE = 0x16;
    public static final int SL_TO_SC = 0x17;
    public static final int ARBITRATION = 0x18;
    public static final int LINEAR_TABLE = 0x19;
    public static final int MULTICAST_TABLE = 0x1B;
    public static final int SM_INFO = 0x20;
    public static final int LED_INFO = 0x31;
    public static final int AGGREGATE = 0x80;
    public static final int SC_TO_SC = 0x81;
    public static final int SC_TO_SL = 0x82;
    public static final int SC_TO_VL = 0x84;
    public static final int NEIGHBOR_SC_TO_VL = 0x85;
    public static final int PORT_STATE_INFO = 0x87;
    public static final int BUFFER_CONTROL = 0x8A;
    public static final int CONGESTION_INFO = 0x8B;
    public static final int SWITCH_CONGESTION_LOG = 0x8C;
    public static final int SWITCH_CONGESTION_SETTING = 0x8D;
    public static final int PORT_CONGESTION_SETTING = 0x8E;
    public static final int HOST_CONGESTION_LOG = 0x8F;
    public static final int HOST_CONGESTION_SETTING = 0x90;
    public static final int CONGESTION_TABLE = 0x91;

    /** In the modifier of an attribute that ports have: a Set is for all ports from the named one on. */
    public static final int ALL_PORTS = 1 << 8;

    /** In that of PortInfo and PortStateInfo. */
    public static final int STARTS_CONFIGURATION = 1 << 9;

    /** In that of SC-to-VL: the table may change under traffic. */
    public static final int WHILE_ACTIVE = 1 << 12;

    /** The attributes have room for this many lanes, SLs and SCs. */
    public static final int LANES = 32;

    /** What comes before each attribute in an Aggregate. */
    public static final Layout SEGMENT = new Layout("Aggregate", 8);

    public static final Field SEGMENT_ATTRIBUTE = SEGMENT.field("AttributeID", 0, 16);
    public static final Field SEGMENT_FAILED = SEGMENT.field("Error", 16, 1);
    public static final Field SEGMENT_FLITS = SEGMENT.field("RequestLength", 25, 7);
    public static final Field SEGMENT_MODIFIER = SEGMENT.field("AttributeModifier", 32, 32);

    public static final Layout MANAGER = new Layout("SMInfo", 28);
    public static final LongField MANAGER_GUID = MANAGER.longField("PortGUID", 0);
    public static final Field MANAGER_ACTIVITY = MANAGER.field("ActCount", 128, 32);
    public static final Field MANAGER_STATE = MANAGER.field("SMStateCurrent", 204, 4);

    public static final Layout BUFFERS = new Layout("BufferControlTable", 4 + 4 * LANES);
    public static final Field POOL = BUFFERS.field("TxOverallSharedLimit", 16, 16);

    /** For each lane its dedicated part, and then its shared limit. */
    public static final List<Field> BUFFER_LIMITS = BUFFERS.fields("Limit", 32, 16, 2 * LANES);

    private OpaSmp() {}
}
