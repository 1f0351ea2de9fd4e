package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The PortInfo attribute. */
public final class PortInfo {
    public static final int ID = 0x0015;
    public static final Layout LAYOUT = new Layout("PortInfo", 64);
    public static final LongField GID_PREFIX = LAYOUT.longField("GidPrefix", 64);
    public static final Field LID = LAYOUT.field("LID", 128, 16);
    public static final Field SM_LID = LAYOUT.field("MasterSMLID", 144, 16);
    public static final Field CAPABILITIES = LAYOUT.field("CapabilityMask", 160, 32);
    public static final Field LOCAL_PORT = LAYOUT.field("LocalPortNum", 224, 8);
    public static final Field WIDTH_ENABLED = LAYOUT.field("LinkWidthEnabled", 232, 8);
    public static final Field WIDTH_SUPPORTED = LAYOUT.field("LinkWidthSupported", 240, 8);
    public static final Field WIDTH_ACTIVE = LAYOUT.field("LinkWidthActive", 248, 8);
    public static final Field SPEED_SUPPORTED = LAYOUT.field("LinkSpeedSupported", 256, 4);
    public static final Field STATE = LAYOUT.field("PortState", 260, 4);
    public static final Field PHYSICAL_STATE = LAYOUT.field("PortPhysicalState", 264, 4);
    public static final Field LINK_DOWN_DEFAULT = LAYOUT.field("LinkDownDefaultState", 268, 4);
    public static final Field LMC = LAYOUT.field("LMC", 277, 3);
    public static final Field SPEED_ACTIVE = LAYOUT.field("LinkSpeedActive", 280, 4);
    public static final Field SPEED_ENABLED = LAYOUT.field("LinkSpeedEnabled", 284, 4);
    public static final Field NEIGHBOR_MTU = LAYOUT.field("NeighborMTU", 288, 4);
    public static final Field VL_CAP = LAYOUT.field("VLCap", 296, 4);
    public static final Field MTU_CAP = LAYOUT.field("MTUCap", 332, 4);
    public static final Field OPERATIONAL_VLS = LAYOUT.field("OperationalVLs", 344, 4);
    public static final Field PKEY_VIOLATIONS = LAYOUT.field("P_KeyViolations", 368, 16);
    public static final Field QKEY_VIOLATIONS = LAYOUT.field("Q_KeyViolations", 384, 16);
    public static final Field GUID_CAP = LAYOUT.field("GUIDCap", 400, 8);
    public static final Field SUBNET_TIMEOUT = LAYOUT.field("SubnetTimeOut", 411, 5);
    public static final Field RESPONSE_TIME = LAYOUT.field("RespTimeValue", 419, 5);
    public static final Field CAPABILITIES_2 = LAYOUT.field("CapabilityMask2", 480, 16);
    public static final Field EXTENDED_SPEED_ACTIVE = LAYOUT.field("LinkSpeedExtActive", 496, 4);
    public static final Field EXTENDED_SPEED_SUPPORTED = LAYOUT.field("LinkSpeedExtSupported", 500, 4);
    public static final Field EXTENDED_SPEED_ENABLED = LAYOUT.field("LinkSpeedExtEnabled", 507, 5);

    public static final int IS_SM = 1 << 1;
    public static final int HAS_MIGRATION = 1 << 5;
    public static final int HAS_SL_MAPPING = 1 << 6;
    public static final int HAS_SYSTEM_GUID = 1 << 11;
    public static final int HAS_EXTENDED_SPEEDS = 1 << 14;
    public static final int HAS_CAPABILITIES_2 = 1 << 15;

    public static final int HAS_WIDTH_2X = 1 << 4;
    public static final int HAS_HDR = 1 << 5;
    public static final int HAS_NDR = 1 << 10;

    private PortInfo() {}
}
