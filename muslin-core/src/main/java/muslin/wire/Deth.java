package muslin.wire;

import muslin.bits.Field;
import muslin.bits.Layout;

/** Datagram Extended Transport Header. */
public final class Deth {
    public static final Layout LAYOUT = new Layout("DETH", 8);
    public static final Field QKEY = LAYOUT.field("Q_Key", 0, 32);
    public static final Field SOURCE_QPN = LAYOUT.field("SrcQP", 40, 24);

    private Deth() {}
}
