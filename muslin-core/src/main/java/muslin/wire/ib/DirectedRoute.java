package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;
import muslin.wire.Mad;

/** The part of a directed-route MAD that lies outside the common header. Offsets count from the start of the MAD. */
public final class DirectedRoute {
    public static final Layout LAYOUT = new Layout("DirectedRoute", Mad.BYTES);
    /** A LID-routed SMP has it in the same place. */
    public static final LongField M_KEY = LAYOUT.longField("M_Key", 192);

    public static final Field SLID = LAYOUT.field("DrSLID", 256, 16);
    public static final Field DLID = LAYOUT.field("DrDLID", 272, 16);

    public static final int INITIAL_PATH_AT = 128;
    public static final int RETURN_PATH_AT = 192;
    public static final int MAX_HOPS = 63;

    private DirectedRoute() {}
}
