package muslin.wire.opa;

import muslin.bits.Field;
import muslin.bits.Layout;

/** The SwitchInfo attribute. */
public final class OpaSwitchInfo {
    public static final Layout LAYOUT = new Layout("SwitchInfo", 84);
    public static final Field LINEAR_CAP = LAYOUT.field("LinearFDBCap", 0, 32);
    public static final Field MULTICAST_CAP = LAYOUT.field("MulticastFDBCap", 64, 32);
    public static final Field LINEAR_TOP = LAYOUT.field("LinearFDBTop", 96, 32);
    public static final Field MULTICAST_TOP = LAYOUT.field("MulticastFDBTop", 128, 32);
    public static final Field LIFETIME = LAYOUT.field("LifeTimeValue", 536, 5);
    public static final Field PORT_STATE_CHANGE = LAYOUT.field("PortStateChange", 541, 1);
    public static final Field ENFORCEMENT_CAP = LAYOUT.field("PartitionEnforcementCap", 560, 16);
    public static final Field ROUTING_SUPPORTED = LAYOUT.field("RoutingMode.Supported", 592, 8);
    public static final Field ROUTING_ENABLED = LAYOUT.field("RoutingMode.Enabled", 600, 8);

    public static final int LINEAR_ROUTING = 1;

    /** In 32 bits. A packet has it as the first of InfiniBand's multicast LIDs. */
    public static final int FIRST_MULTICAST_LID = 0xF000_0000;

    private OpaSwitchInfo() {}
}
