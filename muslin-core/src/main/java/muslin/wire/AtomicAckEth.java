package muslin.wire;

import muslin.bits.Layout;
import muslin.bits.LongField;

/** Atomic Acknowledge Extended Transport Header. */
public final class AtomicAckEth {
    public static final Layout LAYOUT = new Layout("AtomicAckETH", 8);
    public static final LongField ORIGINAL = LAYOUT.longField("OrigRemDt", 0);

    private AtomicAckEth() {}
}
