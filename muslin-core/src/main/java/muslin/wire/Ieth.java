package muslin.wire;

import muslin.bits.Field;
import muslin.bits.Layout;

/** Invalidate Extended Transport Header. */
public final class Ieth {
    public static final Layout LAYOUT = new Layout("IETH", 4);
    public static final Field RKEY = LAYOUT.field("R_Key", 0, 32);

    private Ieth() {}
}
