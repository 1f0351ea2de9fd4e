package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;

/** The SwitchInfo attribute. */
public final class SwitchInfo {
    public static final int ID = 0x0012;
    public static final Layout LAYOUT = new Layout("SwitchInfo", 20);
    public static final Field LINEAR_CAP = LAYOUT.field("LinearFDBCap", 0, 16);
    public static final Field MULTICAST_CAP = LAYOUT.field("MulticastFDBCap", 32, 16);
    public static final Field LINEAR_TOP = LAYOUT.field("LinearFDBTop", 48, 16);
    public static final Field DEFAULT_MULTICAST_PORT = LAYOUT.field("DefaultMulticastPrimaryPort", 72, 8);
    public static final Field OTHER_DEFAULT_MULTICAST_PORT = LAYOUT.field("DefaultMulticastNotPrimaryPort", 80, 8);
    public static final Field LIFETIME = LAYOUT.field("LifeTimeValue", 88, 5);
    public static final Field PORT_STATE_CHANGE = LAYOUT.field("PortStateChange", 93, 1);
    public static final Field SETS_LANE_MAPS_AT_ONCE = LAYOUT.field("OptimizedSLtoVLMappingProgramming", 94, 2);
    public static final Field ENFORCEMENT_CAP = LAYOUT.field("PartitionEnforcementCap", 112, 16);
    public static final Field CAN_ENFORCE_INBOUND = LAYOUT.field("InboundEnforcementCap", 128, 1);
    public static final Field CAN_ENFORCE_OUTBOUND = LAYOUT.field("OutboundEnforcementCap", 129, 1);
    public static final Field ENHANCED_PORT_0 = LAYOUT.field("EnhancedPort0", 132, 1);
    public static final Field MULTICAST_TOP = LAYOUT.field("MulticastFDBTop", 144, 16);

    private SwitchInfo() {}
}
