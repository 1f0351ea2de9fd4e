package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The SMInfo attribute. */
public final class SmInfo {
    public static final int ID = 0x0020;
    public static final Layout LAYOUT = new Layout("SMInfo", 24);
    public static final LongField GUID = LAYOUT.longField("GUID", 0);
    public static final Field ACTIVITY = LAYOUT.field("ActCount", 128, 32);
    public static final Field STATE = LAYOUT.field("SMState", 164, 4);

    public static final int MASTER = 3;

    private SmInfo() {}
}
