package muslin.wire;

import muslin.bits.Field;
import muslin.bits.Layout;

/** Local Route Header. */
public final class Lrh {
    public static final int BYTES = 8;
    public static final Layout LAYOUT = new Layout("LRH", BYTES);
    public static final Field VL = LAYOUT.field("VL", 0, 4);
    public static final Field VERSION = LAYOUT.field("LVer", 4, 4);
    public static final Field SL = LAYOUT.field("SL", 8, 4);
    public static final Field NEXT_HEADER = LAYOUT.field("LNH", 14, 2);
    public static final Field DLID = LAYOUT.field("DLID", 16, 16);
    /** Only Omni-Path's packets are long enough for the highest bit, which InfiniBand reserves. */
    public static final Field PACKET_WORDS = LAYOUT.field("PktLen", 36, 12);

    public static final Field SLID = LAYOUT.field("SLID", 48, 16);

    public static final int NEXT_IS_BTH = 2;
    public static final int NEXT_IS_GRH = 3;
    public static final int MANAGEMENT_VL = 15;
    public static final int LAST_UNICAST_LID = 0xBFFF;
    public static final int PERMISSIVE_LID = 0xFFFF;

    private Lrh() {}

    public static boolean isMulticast(int lid) {
        return lid > LAST_UNICAST_LID && lid != PERMISSIVE_LID;
    }
}
