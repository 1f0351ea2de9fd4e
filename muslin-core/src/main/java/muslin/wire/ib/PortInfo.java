package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The PortInfo attribute. */
public final class PortInfo {
    public static final int ID = 0x0015;
    public static final Layout LAYOUT = new Layout("PortInfo", 64);
    public static final LongField M_KEY = LAYOUT.longField("M_Key", 0);
    public static final LongField GID_PREFIX = LAYOUT.longField("GidPrefix", 64);
    public static final Field LID = LAYOUT.field("LID", 128, 16);
    public static final Field SM_LID = LAYOUT.field("MasterSMLID", 144, 16);
    public static final Field CAPABILITIES = LAYOUT.field("CapabilityMask", 160, 32);
    public static final Field M_KEY_LEASE = LAYOUT.field("M_KeyLeasePeriod", 208, 16);
    public static final Field LOCAL_PORT = LAYOUT.field("LocalPortNum", 224, 8);
    public static final Field WIDTH_ENABLED = LAYOUT.field("LinkWidthEnabled", 232, 8);
    public static final Field WIDTH_SUPPORTED = LAYOUT.field("LinkWidthSupported", 240, 8);
    public static final Field WIDTH_ACTIVE = LAYOUT.field("LinkWidthActive", 248, 8);
    public static final Field SPEED_SUPPORTED = LAYOUT.field("LinkSpeedSupported", 256, 4);
    public static final Field STATE = LAYOUT.field("PortState", 260, 4);
    public static final Field PHYSICAL_STATE = LAYOUT.field("PortPhysicalState", 264, 4);
    public static final Field LINK_DOWN_DEFAULT = LAYOUT.field("LinkDownDefaultState", 268, 4);
    public static final Field M_KEY_PROTECTION = LAYOUT.field("M_KeyProtectBits", 272, 2);
    public static final Field LMC = LAYOUT.field("LMC", 277, 3);
    public static final Field SPEED_ACTIVE = LAYOUT.field("LinkSpeedActive", 280, 4);
    public static final Field SPEED_ENABLED = LAYOUT.field("LinkSpeedEnabled", 284, 4);
    public static final Field NEIGHBOR_MTU = LAYOUT.field("NeighborMTU", 288, 4);
    public static final Field SM_SL = LAYOUT.field("MasterSMSL", 292, 4);
    public static final Field VL_CAP = LAYOUT.field("VLCap", 296, 4);
    public static final Field HIGH_LIMIT = LAYOUT.field("VLHighLimit", 304, 8);
    public static final Field HIGH_TABLE_CAP = LAYOUT.field("VLArbitrationHighCap", 312, 8);
    public static final Field LOW_TABLE_CAP = LAYOUT.field("VLArbitrationLowCap", 320, 8);
    public static final Field MTU_CAP = LAYOUT.field("MTUCap", 332, 4);
    public static final Field STALL_COUNT = LAYOUT.field("VLStallCount", 336, 3);
    public static final Field HEAD_LIFE = LAYOUT.field("HOQLife", 339, 5);
    public static final Field OPERATIONAL_VLS = LAYOUT.field("OperationalVLs", 344, 4);
    public static final Field ENFORCES_INBOUND = LAYOUT.field("PartitionEnforcementInbound", 348, 1);
    public static final Field ENFORCES_OUTBOUND = LAYOUT.field("PartitionEnforcementOutbound", 349, 1);
    public static final Field M_KEY_VIOLATIONS = LAYOUT.field("M_KeyViolations", 352, 16);
    public static final Field PKEY_VIOLATIONS = LAYOUT.field("P_KeyViolations", 368, 16);
    public static final Field QKEY_VIOLATIONS = LAYOUT.field("Q_KeyViolations", 384, 16);
    public static final Field GUID_CAP = LAYOUT.field("GUIDCap", 400, 8);
    public static final Field CLIENT_REREGISTER = LAYOUT.field("ClientReregister", 408, 1);
    public static final Field SUBNET_TIMEOUT = LAYOUT.field("SubnetTimeOut", 411, 5);
    public static final Field RESPONSE_TIME = LAYOUT.field("RespTimeValue", 419, 5);
    public static final Field ERROR_THRESHOLD = LAYOUT.field("LocalPhyErrors", 424, 4);
    public static final Field OVERRUN_THRESHOLD = LAYOUT.field("OverrunErrors", 428, 4);
    public static final Field CAPABILITIES_2 = LAYOUT.field("CapabilityMask2", 480, 16);
    public static final Field EXTENDED_SPEED_ACTIVE = LAYOUT.field("LinkSpeedExtActive", 496, 4);
    public static final Field EXTENDED_SPEED_SUPPORTED = LAYOUT.field("LinkSpeedExtSupported", 500, 4);
    public static final Field EXTENDED_SPEED_ENABLED = LAYOUT.field("LinkSpeedExtEnabled", 507, 5);

    public static final int IS_SM = 1 << 1;
    public static final int HAS_TRAPS = 1 << 3;
    public static final int HAS_MIGRATION = 1 << 5;
    public static final int HAS_SL_MAPPING = 1 << 6;
    public static final int HAS_LED = 1 << 9;
    public static final int HAS_SYSTEM_GUID = 1 << 11;
    public static final int HAS_SWITCH_PKEY_TRAP = 1 << 12;
    public static final int HAS_EXTENDED_SPEEDS = 1 << 14;
    public static final int HAS_CAPABILITIES_2 = 1 << 15;
    public static final int HAS_CONNECTION_MANAGER = 1 << 16;
    public static final int HAS_CAPABILITY_TRAP = 1 << 22;
    public static final int HAS_CLIENT_REREGISTER = 1 << 25;
    public static final int HAS_MULTICAST_TOP = 1 << 30;

    public static final int HAS_PORT_INFO_EXTENDED = 1 << 1;
    public static final int HAS_WIDTH_2X = 1 << 4;
    public static final int HAS_HDR = 1 << 5;
    public static final int HAS_NDR = 1 << 10;

    /** In a Set, for the states, the enabled widths and speeds, and the operational VLs. */
    public static final int NO_CHANGE = 0;

    public static final int NO_EXTENDED_SPEEDS = 30;

    /** A HOQLife above this is endless. */
    public static final int LONGEST_HEAD_LIFE = 19;

    private PortInfo() {}
}
