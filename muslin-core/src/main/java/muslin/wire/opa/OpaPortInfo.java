package muslin.wire.opa;

import java.util.List;
import java.util.stream.IntStream;
import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The PortInfo attribute, and PortStateInfo, which is a part of it. */
public final class OpaPortInfo {
    public static final Layout LAYOUT = new Layout("PortInfo", 242);
    public static final Field LID = field("LID", 0, 0, 32);
    public static final Field FLOW_CONTROL_MASK = field("FlowControlMask", 4, 0, 32);
    public static final Field VL_CAP = field("VL.Cap", 9, 3, 5);
    public static final Field HIGH_LIMIT = field("VL.HighLimit", 10, 0, 16);
    public static final Field HIGH_TABLE_CAP = field("VL.ArbitrationHighCap", 14, 0, 8);
    public static final Field LOW_TABLE_CAP = field("VL.ArbitrationLowCap", 15, 0, 8);

    /** Where the fields of {@link States} count from. */
    public static final int STATES_AT = 16;

    public static final Field PORT_TYPE = field("PortType", 20, 4, 4);
    public static final Field M_KEY_PROTECTION = field("M_KeyProtectBits", 22, 0, 2);
    public static final Field LMC = field("LMC", 22, 4, 4);
    public static final Field SM_SL = field("MasterSMSL", 23, 3, 5);
    public static final Field INIT_REASON = field("LinkInitReason", 24, 0, 4);
    public static final Field ENFORCES_INBOUND = field("PartitionEnforcementInbound", 24, 4, 1);
    public static final Field ENFORCES_OUTBOUND = field("PartitionEnforcementOutbound", 24, 5, 1);
    public static final Field OPERATIONAL_VLS = field("OperationalVL", 25, 3, 5);
    public static final Field M_KEY_VIOLATIONS = field("Violations.M_Key", 30, 0, 16);
    public static final Field PKEY_VIOLATIONS = field("Violations.P_Key", 32, 0, 16);
    public static final Field QKEY_VIOLATIONS = field("Violations.Q_Key", 34, 0, 16);
    public static final Field SA_QPN = field("SA_QP", 41, 0, 24);
    public static final Field NEIGHBOR_PORT = field("NeighborPortNum", 44, 0, 8);
    public static final Field DOWN_REASON = field("LinkDownReason", 45, 0, 8);
    public static final Field NEIGHBOR_DOWN_REASON = field("NeighborLinkDownReason", 46, 0, 8);
    public static final Field CLIENT_REREGISTER = field("ClientReregister", 47, 0, 1);
    public static final Field SUBNET_TIMEOUT = field("Subnet.Timeout", 47, 3, 5);
    public static final Field SPEED_SUPPORTED = field("LinkSpeed.Supported", 48, 0, 16);
    public static final Field SPEED_ENABLED = field("LinkSpeed.Enabled", 50, 0, 16);
    public static final Field SPEED_ACTIVE = field("LinkSpeed.Active", 52, 0, 16);
    public static final Field WIDTH_SUPPORTED = field("LinkWidth.Supported", 54, 0, 16);
    public static final Field WIDTH_ENABLED = field("LinkWidth.Enabled", 56, 0, 16);
    public static final Field WIDTH_ACTIVE = field("LinkWidth.Active", 58, 0, 16);
    public static final Field DOWNGRADE_SUPPORTED = field("LinkWidthDowngrade.Supported", 60, 0, 16);
    public static final Field DOWNGRADE_ENABLED = field("LinkWidthDowngrade.Enabled", 62, 0, 16);
    public static final Field SENDING_WIDTH = field("LinkWidthDowngrade.TxActive", 64, 0, 16);
    public static final Field RECEIVING_WIDTH = field("LinkWidthDowngrade.RxActive", 66, 0, 16);
    public static final Field LINK_MODE = field("PortLinkMode", 68, 0, 16);
    public static final Field CRC_MODE = field("PortLTPCRCMode", 70, 0, 16);
    public static final Field FORMATS_SUPPORTED = field("PortPacketFormats.Supported", 74, 0, 16);
    public static final Field FORMATS_ENABLED = field("PortPacketFormats.Enabled", 76, 0, 16);
    public static final Field BOUNCES_ON_OVERRUN = field("PortErrorAction.ExcessiveBufferOverrun", 92, 0, 1);
    public static final Field OTHER_ERROR_ACTIONS = field("PortErrorAction", 92, 1, 31);
    public static final Field M_KEY_LEASE = field("M_KeyLeasePeriod", 98, 0, 16);
    public static final Field VL15_BUFFER = field("BufferUnits.VL15Init", 100, 9, 12);
    public static final Field VL15_CREDIT_RATE = field("BufferUnits.VL15CreditRate", 100, 21, 5);
    public static final Field BUFFER_UNIT = field("BufferUnits.BufferAlloc", 100, 29, 3);
    public static final Field SM_LID = field("MasterSMLID", 108, 0, 32);
    public static final LongField M_KEY = LAYOUT.longField("M_Key", 8 * 112);
    public static final LongField GID_PREFIX = LAYOUT.longField("SubnetPrefix", 8 * 120);
    public static final List<Field> MTUS = LAYOUT.fields("NeighborMTU", 8 * 128, 4, OpaSmp.LANES);
    public static final List<Field> STALL_COUNTS = IntStream.range(0, OpaSmp.LANES)
            .mapToObj(vl -> field("VLStallCount" + vl, 144 + vl, 0, 3))
            .toList();
    public static final List<Field> HEAD_LIVES = IntStream.range(0, OpaSmp.LANES)
            .mapToObj(vl -> field("HOQLife" + vl, 144 + vl, 3, 5))
            .toList();
    public static final LongField NEIGHBOR_GUID = LAYOUT.longField("NeighborNodeGUID", 8 * 208);
    public static final Field CAPABILITIES = field("CapabilityMask", 216, 0, 32);
    public static final Field CAPABILITIES_3 = field("CapabilityMask3", 222, 0, 16);
    public static final Field BUFFER_SPACE = field("OverallBufferSpace", 228, 0, 16);
    public static final Field REPLAY_DEPTH = field("ReplayDepth.BufferDepth", 234, 0, 8);
    public static final Field WIRE_DEPTH = field("ReplayDepth.WireDepth", 235, 0, 8);
    public static final Field MANAGEMENT_ALLOWED = field("MgmtAllowed", 236, 4, 1);
    public static final Field NEIGHBOR_IS_SWITCH = field("NeighborNodeType", 236, 6, 2);
    public static final Field MTU_CAP = field("MTU.Cap", 237, 4, 4);
    public static final Field RESPONSE_TIME = field("Resp.TimeValue", 238, 3, 5);
    public static final Field LOCAL_PORT = field("LocalPortNum", 239, 0, 8);

    /** In a field of widths, speeds, lanes or states of a Set. */
    public static final int NO_CHANGE = 0;

    /** PortStateInfo. PortInfo has its first word. */
    public static final class States {
        public static final Layout LAYOUT = new Layout("PortStateInfo", 8);
        public static final Field LED_IS_ON = LAYOUT.field("LEDEnabled", 9, 1);
        public static final Field CONFIGURATION_STARTED = LAYOUT.field("IsSMConfigurationStarted", 10, 1);
        public static final Field NEIGHBOR_NORMAL = LAYOUT.field("NeighborNormal", 11, 1);
        public static final Field OFFLINE_REASON = LAYOUT.field("OfflineDisabledReason", 12, 4);
        public static final Field PHYSICAL = LAYOUT.field("PortPhysicalState", 24, 4);
        public static final Field LOGICAL = LAYOUT.field("PortState", 28, 4);
        public static final Field SENDING_WIDTH = LAYOUT.field("LinkWidthDowngradeTxActive", 32, 16);
        public static final Field RECEIVING_WIDTH = LAYOUT.field("LinkWidthDowngradeRxActive", 48, 16);

        public static final int PHYSICALLY_OFFLINE = 9;
        public static final int NO_CABLE = 2;
        public static final int DISABLED_BY_MANAGER = 13;

        private States() {}
    }

    private OpaPortInfo() {}

    private static Field field(String name, int octet, int bit, int width) {
        return LAYOUT.field(name, 8 * octet + bit, width);
    }
}
