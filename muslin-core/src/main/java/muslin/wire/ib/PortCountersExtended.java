package muslin.wire.ib;

import java.util.List;
import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.Member;

/** The PortCountersExtended attribute. It selects as {@link PortCounters} does, but the second selection starts at 8. */
public final class PortCountersExtended {
    public static final int ID = 0x001D;
    public static final Layout LAYOUT = new Layout("PortCountersExtended", 184);
    public static final Field COUNTER_SELECT_2 = LAYOUT.field("CounterSelect2", 32, 32);
    public static final List<Member> COUNTERS = List.of(
            LAYOUT.longField("PortXmitData", 64),
            LAYOUT.longField("PortRcvData", 128),
            LAYOUT.longField("PortXmitPkts", 192),
            LAYOUT.longField("PortRcvPkts", 256),
            LAYOUT.longField("PortUnicastXmitPkts", 320),
            LAYOUT.longField("PortUnicastRcvPkts", 384),
            LAYOUT.longField("PortMulticastXmitPkts", 448),
            LAYOUT.longField("PortMulticastRcvPkts", 512),
            LAYOUT.longField("SymbolErrorCounter", 576),
            LAYOUT.longField("LinkErrorRecoveryCounter", 640),
            LAYOUT.longField("LinkDownedCounter", 704),
            LAYOUT.longField("PortRcvErrors", 768),
            LAYOUT.longField("PortRcvRemotePhysicalErrors", 832),
            LAYOUT.longField("PortRcvSwitchRelayErrors", 896),
            LAYOUT.longField("PortXmitDiscards", 960),
            LAYOUT.longField("PortXmitConstraintErrors", 1024),
            LAYOUT.longField("PortRcvConstraintErrors", 1088),
            LAYOUT.longField("LocalLinkIntegrityErrors", 1152),
            LAYOUT.longField("ExcessiveBufferOverrunErrors", 1216),
            LAYOUT.longField("VL15Dropped", 1280),
            LAYOUT.longField("PortXmitWait", 1344));

    private PortCountersExtended() {}
}
