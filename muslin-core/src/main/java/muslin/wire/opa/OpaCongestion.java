package muslin.wire.opa;

import muslin.bits.Field;
import muslin.bits.Layout;

/** The congestion attributes that are not laid out as InfiniBand's. */
public final class OpaCongestion {
    public static final Layout INFO = new Layout("CongestionInfo", 4);
    public static final Field TABLE_BLOCKS = INFO.field("ControlTableCap", 16, 8);
    public static final Field LOG_LENGTH = INFO.field("CongestionLogLength", 24, 8);

    /** Both logs start with this, go on with a map of ports or SLs, and end in {@link #LOG_EVENTS} events. */
    public static final Layout LOG = new Layout("CongestionLog", 8);

    public static final Field LOG_TYPE = LOG.field("LogType", 0, 8);
    public static final Field LOG_COUNT = LOG.field("LogEventsCounter", 16, 16);
    public static final Field LOG_TIME = LOG.field("CurrentTimeStamp", 32, 32);
    public static final int LOG_EVENTS = 96;

    public static final Layout SWITCH_EVENT = new Layout("SwitchCongestionLogEvent", 16);
    public static final Field MARKED_SLID = SWITCH_EVENT.field("SLID", 0, 32);
    public static final Field MARKED_DLID = SWITCH_EVENT.field("DLID", 32, 32);
    public static final Field MARKED_SC = SWITCH_EVENT.field("SC", 64, 5);
    public static final Field MARKED_TIME = SWITCH_EVENT.field("TimeStamp", 96, 32);

    public static final Layout HOST_EVENT = new Layout("HFICongestionLogEvent", 16);
    public static final Field EVENT_QPN = HOST_EVENT.field("Local_QP_CN_Entry", 0, 24);
    public static final Field EVENT_PEER_QPN_HIGH = HOST_EVENT.field("Remote_QP_Number_CN_Entry.High", 24, 8);
    public static final Field EVENT_PEER_QPN_LOW = HOST_EVENT.field("Remote_QP_Number_CN_Entry.Low", 32, 16);
    public static final Field EVENT_SL = HOST_EVENT.field("SL_CN_Entry", 48, 5);
    public static final Field EVENT_SERVICE = HOST_EVENT.field("Service_Type_CN_Entry", 53, 3);
    public static final Field EVENT_PEER_LID = HOST_EVENT.field("Remote_LID_CN_Entry", 64, 32);
    public static final Field EVENT_TIME = HOST_EVENT.field("TimeStamp_CN_Entry", 96, 32);

    /** A {@link #LEVEL} for each SL follows it. */
    public static final Layout HOST_SETTING = new Layout("HFICongestionSetting", 6);

    public static final Field LEVEL_MAP = HOST_SETTING.field("Control_Map", 0, 32);
    public static final Field BY_LEVEL = HOST_SETTING.field("Port_Control.SLBased", 47, 1);

    public static final Layout LEVEL = new Layout("HFICongestionSettingEntry", 6);
    public static final Field INCREASE = LEVEL.field("CCTI_Increase", 0, 8);
    public static final Field TIMER = LEVEL.field("CCTI_Timer", 16, 16);
    public static final Field LOG_THRESHOLD = LEVEL.field("TriggerThreshold", 32, 8);
    public static final Field MINIMUM = LEVEL.field("CCTI_Min", 40, 8);

    private OpaCongestion() {}
}
