package muslin.wire;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** Atomic Extended Transport Header. */
public final class AtomicEth {
    public static final Layout LAYOUT = new Layout("AtomicETH", 28);
    public static final LongField ADDRESS = LAYOUT.longField("VA", 0);
    public static final Field RKEY = LAYOUT.field("R_Key", 64, 32);
    public static final LongField SWAP_OR_ADD = LAYOUT.longField("SwapDt", 96);
    public static final LongField COMPARE = LAYOUT.longField("CmpDt", 160);

    private AtomicEth() {}
}
