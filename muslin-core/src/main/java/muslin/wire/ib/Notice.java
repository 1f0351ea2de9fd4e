package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;

/** The Notice attribute, with the details of the trap for a bad P_Key. */
public final class Notice {
    public static final int ID = 0x0002;
    public static final Layout LAYOUT = new Layout("Notice", 64);
    public static final Field GENERIC = LAYOUT.field("IsGeneric", 0, 1);
    public static final Field TYPE = LAYOUT.field("Type", 1, 7);
    public static final Field PRODUCER = LAYOUT.field("ProducerType", 8, 24);
    public static final Field TRAP = LAYOUT.field("TrapNumber", 32, 16);
    public static final Field ISSUER_LID = LAYOUT.field("IssuerLID", 48, 16);
    public static final Field SOURCE_LID = LAYOUT.field("LIDAddr1", 96, 16);
    public static final Field DESTINATION_LID = LAYOUT.field("LIDAddr2", 112, 16);
    public static final Field KEY = LAYOUT.field("Key", 128, 32);
    public static final Field SL = LAYOUT.field("SL", 160, 4);
    public static final Field DESTINATION_QPN = LAYOUT.field("QP2", 200, 24);

    public static final int SECURITY = 2;
    public static final int BAD_PKEY = 257;

    private Notice() {}
}
