package muslin.wire.ib;

import java.util.List;
import muslin.bits.Layout;
import muslin.bits.Member;

/** The PortCountersExtended attribute. It selects ports and counters as {@link PortCounters} does. */
public final class PortCountersExtended {
    public static final int ID = 0x001D;
    public static final Layout LAYOUT = new Layout("PortCountersExtended", 72);
    public static final List<Member> COUNTERS = List.of(
            LAYOUT.longField("PortXmitData", 64),
            LAYOUT.longField("PortRcvData", 128),
            LAYOUT.longField("PortXmitPkts", 192),
            LAYOUT.longField("PortRcvPkts", 256),
            LAYOUT.longField("PortUnicastXmitPkts", 320),
            LAYOUT.longField("PortUnicastRcvPkts", 384),
            LAYOUT.longField("PortMulticastXmitPkts", 448),
            LAYOUT.longField("PortMulticastRcvPkts", 512));

    private PortCountersExtended() {}
}
