package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;

/** The SwitchInfo attribute. */
public final class SwitchInfo {
    public static final int ID = 0x0012;
    public static final Layout LAYOUT = new Layout("SwitchInfo", 20);
    public static final Field LINEAR_CAP = LAYOUT.field("LinearFDBCap", 0, 16);
    public static final Field LINEAR_TOP = LAYOUT.field("LinearFDBTop", 48, 16);
    public static final Field ENHANCED_PORT_0 = LAYOUT.field("EnhancedPort0", 132, 1);

    private SwitchInfo() {}
}
