package muslin.wire;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** RDMA Extended Transport Header. */
public final class Reth {
    public static final Layout LAYOUT = new Layout("RETH", 16);
    public static final LongField ADDRESS = LAYOUT.longField("VA", 0);
    public static final Field RKEY = LAYOUT.field("R_Key", 64, 32);
    public static final Field LENGTH = LAYOUT.field("DMALen", 96, 32);

    private Reth() {}
}
