package muslin.wire;

import muslin.bits.Field;
import muslin.bits.Layout;

/** Immediate data. */
public final class ImmDt {
    public static final Layout LAYOUT = new Layout("ImmDt", 4);
    public static final Field VALUE = LAYOUT.field("Value", 0, 32);

    private ImmDt() {}
}
