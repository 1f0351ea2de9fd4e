package muslin.wire.ib;

import java.util.List;
import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.Member;

/** The PortCounters attribute. Bit n of the selection stands for the nth counter, and the second goes on from 16. */
public final class PortCounters {
    public static final int ID = 0x0012;
    public static final Layout LAYOUT = new Layout("PortCounters", 44);
    public static final Field PORT_SELECT = LAYOUT.field("PortSelect", 8, 8);
    public static final Field COUNTER_SELECT = LAYOUT.field("CounterSelect", 16, 16);
    public static final Field COUNTER_SELECT_2 = LAYOUT.field("CounterSelect2", 144, 8);
    public static final List<Member> COUNTERS = List.of(
            LAYOUT.field("SymbolErrorCounter", 32, 16),
            LAYOUT.field("LinkErrorRecoveryCounter", 48, 8),
            LAYOUT.field("LinkDownedCounter", 56, 8),
            LAYOUT.field("PortRcvErrors", 64, 16),
            LAYOUT.field("PortRcvRemotePhysicalErrors", 80, 16),
            LAYOUT.field("PortRcvSwitchRelayErrors", 96, 16),
            LAYOUT.field("PortXmitDiscards", 112, 16),
            LAYOUT.field("PortXmitConstraintErrors", 128, 8),
            LAYOUT.field("PortRcvConstraintErrors", 136, 8),
            LAYOUT.field("LocalLinkIntegrityErrors", 152, 4),
            LAYOUT.field("ExcessiveBufferOverrunErrors", 156, 4),
            LAYOUT.field("VL15Dropped", 176, 16),
            LAYOUT.field("PortXmitData", 192, 32),
            LAYOUT.field("PortRcvData", 224, 32),
            LAYOUT.field("PortXmitPkts", 256, 32),
            LAYOUT.field("PortRcvPkts", 288, 32),
            LAYOUT.field("PortXmitWait", 320, 32));

    private PortCounters() {}
}
