package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;

/** The ClassPortInfo attribute, without its redirection and trap addresses. */
public final class ClassPortInfo {
    public static final int ID = 0x0001;
    public static final Layout LAYOUT = new Layout("ClassPortInfo", 72);
    public static final Field BASE_VERSION = LAYOUT.field("BaseVersion", 0, 8);
    public static final Field CLASS_VERSION = LAYOUT.field("ClassVersion", 8, 8);
    public static final Field CAPABILITIES = LAYOUT.field("CapabilityMask", 16, 16);
    public static final Field CAPABILITIES_2 = LAYOUT.field("CapabilityMask2", 32, 27);
    public static final Field RESPONSE_TIME = LAYOUT.field("RespTimeValue", 59, 5);

    private ClassPortInfo() {}
}
