package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The congestion control class: its header, and the layouts of its attributes. */
public final class Congestion {
    public static final int CLASS = 0x21;
    public static final int CLASS_VERSION = 2;

    public static final int INFO_ID = 0x11;
    public static final int KEY_INFO_ID = 0x12;
    public static final int LOG_ID = 0x13;
    public static final int SWITCH_SETTING_ID = 0x14;
    public static final int PORT_SETTING_ID = 0x15;
    public static final int ADAPTER_SETTING_ID = 0x16;
    public static final int TABLE_ID = 0x17;
    public static final int TIME_STAMP_ID = 0x18;

    /** The log alone starts here, and not at {@link Mad#DATA_AT}. */
    public static final int LOG_AT = 32;

    public static final Layout HEADER = new Layout("CongestionMAD", LOG_AT);
    public static final LongField OFFERED_KEY = HEADER.longField("CC_Key", 192);

    public static final Layout INFO = new Layout("CongestionInfo", 4);
    public static final Field TABLE_BLOCKS = INFO.field("ControlTableCap", 16, 8);

    public static final Layout KEY_INFO = new Layout("CongestionKeyInfo", 16);
    public static final LongField KEY = KEY_INFO.longField("CC_Key", 0);
    public static final Field KEY_PROTECTS = KEY_INFO.field("CC_KeyProtectBit", 64, 1);
    public static final Field KEY_LEASE = KEY_INFO.field("CC_KeyLeasePeriod", 80, 16);
    public static final Field KEY_VIOLATIONS = KEY_INFO.field("CC_KeyViolations", 96, 16);

    public static final Layout SWITCH_LOG = new Layout("CongestionLog", 40);
    public static final Field LOG_TYPE = SWITCH_LOG.field("LogType", 0, 8);
    public static final Field LOG_COUNT = SWITCH_LOG.field("LogEventsCounter", 16, 16);
    public static final Field SWITCH_LOG_TIME = SWITCH_LOG.field("CurrentTimeStamp", 32, 32);
    public static final int LOG_PORTS_AT = 8;

    public static final Layout SWITCH_EVENT = new Layout("CongestionLogEventSwitch", 12);
    public static final Field MARKED_SLID = SWITCH_EVENT.field("SLID", 0, 16);
    public static final Field MARKED_DLID = SWITCH_EVENT.field("DLID", 16, 16);
    public static final Field MARKED_SL = SWITCH_EVENT.field("SL", 32, 4);
    public static final Field MARKED_TIME = SWITCH_EVENT.field("Timestamp", 64, 32);

    /** It starts as a switch's does. */
    public static final Layout ADAPTER_LOG = new Layout("CongestionLog", 12);

    public static final Field LOG_LEVELS = ADAPTER_LOG.field("ThresholdCongestionEventMap", 32, 16);
    public static final Field ADAPTER_LOG_TIME = ADAPTER_LOG.field("CurrentTimeStamp", 64, 32);
    public static final int ADAPTER_EVENTS = 13;

    public static final Layout ADAPTER_EVENT = new Layout("CongestionLogEventCA", 16);
    public static final Field EVENT_QPN = ADAPTER_EVENT.field("Local_QP_CN_Entry", 0, 24);
    public static final Field EVENT_SL = ADAPTER_EVENT.field("SL_CN_Entry", 24, 4);
    public static final Field EVENT_SERVICE = ADAPTER_EVENT.field("Service_Type_CN_Entry", 28, 4);
    public static final Field EVENT_PEER_QPN = ADAPTER_EVENT.field("Remote_QP_Number_CN_Entry", 32, 24);
    public static final Field EVENT_LID = ADAPTER_EVENT.field("Local_LID_CN", 64, 16);
    public static final Field EVENT_PEER_LID = ADAPTER_EVENT.field("Remote_LID_CN_Entry", 80, 16);
    public static final Field EVENT_TIME = ADAPTER_EVENT.field("Timestamp_CN_Entry", 96, 32);

    public static final Layout SWITCH_SETTING = new Layout("SwitchCongestionSetting", 76);
    public static final Field SETS_MARKING_RATE = SWITCH_SETTING.field("Control_Map.MarkingRate", 27, 1);
    public static final Field SETS_STARVATION = SWITCH_SETTING.field("Control_Map.CS", 28, 1);
    public static final Field SETS_THRESHOLD = SWITCH_SETTING.field("Control_Map.CC", 29, 1);
    public static final Field SETS_CREDIT_MASK = SWITCH_SETTING.field("Control_Map.CreditMask", 30, 1);
    public static final Field SETS_VICTIM_MASK = SWITCH_SETTING.field("Control_Map.VictimMask", 31, 1);
    public static final int VICTIM_MASK_AT = 4;
    public static final Field THRESHOLD = SWITCH_SETTING.field("Threshold", 544, 4);
    public static final Field PACKET_SIZE = SWITCH_SETTING.field("Packet_Size", 552, 8);
    public static final Field STARVATION_THRESHOLD = SWITCH_SETTING.field("CS_Threshold", 560, 4);
    public static final Field MARKING_RATE = SWITCH_SETTING.field("Marking_Rate", 592, 16);

    /** A mask of ports is one big-endian number. */
    public static final int MASK_BYTES = 32;

    public static final Layout PORT_SETTING = new Layout("SwitchPortCongestionSettingElement", 4);
    public static final Field PORT_VALID = PORT_SETTING.field("Valid", 0, 1);
    public static final Field PORT_STARVES = PORT_SETTING.field("Control_Type", 1, 1);
    public static final Field PORT_THRESHOLD = PORT_SETTING.field("Threshold", 4, 4);
    public static final Field PORT_PACKET_SIZE = PORT_SETTING.field("Packet_Size", 8, 8);
    public static final Field PORT_MARKING_RATE = PORT_SETTING.field("Cong_Parm_Marking_Rate", 16, 16);
    public static final int BLOCK_PORTS = 32;

    public static final Layout ADAPTER_SETTING = new Layout("CACongestionSetting", 4);
    public static final Field BY_LEVEL = ADAPTER_SETTING.field("Port_Control.SLBased", 15, 1);
    public static final Field LEVEL_MAP = ADAPTER_SETTING.field("Control_Map", 16, 16);

    public static final Layout LEVEL = new Layout("CACongestionEntry", 8);
    public static final Field TIMER = LEVEL.field("CCTI_Timer", 0, 16);
    public static final Field INCREASE = LEVEL.field("CCTI_Increase", 16, 8);
    public static final Field LOG_THRESHOLD = LEVEL.field("Trigger_Threshold", 24, 8);
    public static final Field MINIMUM = LEVEL.field("CCTI_Min", 32, 8);
    public static final int LEVELS = 16;

    /** Entries of two bytes follow it. */
    public static final Layout TABLE = new Layout("CongestionControlTable", 4);

    public static final Field LIMIT = TABLE.field("CCTI_Limit", 0, 16);

    public static final Layout TIME_STAMP = new Layout("TimeStamp", 4);
    public static final Field TIME = TIME_STAMP.field("Timestamp", 0, 32);

    private Congestion() {}
}
