package muslin.wire;

import muslin.bits.Field;
import muslin.bits.Layout;

/** Base Transport Header. */
public final class Bth {
    public static final int BYTES = 12;
    public static final Layout LAYOUT = new Layout("BTH", BYTES);
    public static final Field OPCODE = LAYOUT.field("OpCode", 0, 8);
    public static final Field SOLICITED = LAYOUT.field("SE", 8, 1);
    public static final Field MIGRATED = LAYOUT.field("MigReq", 9, 1);
    public static final Field PAD = LAYOUT.field("PadCnt", 10, 2);
    public static final Field VERSION = LAYOUT.field("TVer", 12, 4);
    public static final Field PKEY = LAYOUT.field("P_Key", 16, 16);
    public static final Field FECN = LAYOUT.field("FECN", 32, 1);
    public static final Field BECN = LAYOUT.field("BECN", 33, 1);
    public static final Field DESTINATION_QPN = LAYOUT.field("DestQP", 40, 24);
    public static final Field ACK_REQUEST = LAYOUT.field("AckReq", 64, 1);
    public static final Field PSN = LAYOUT.field("PSN", 72, 24);

    private Bth() {}
}
