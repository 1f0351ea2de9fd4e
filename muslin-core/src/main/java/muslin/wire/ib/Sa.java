package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The subnet administration class. The header's fields are placed from the start of the MAD. */
public final class Sa {
    public static final int CLASS = 0x03;
    public static final int VERSION = 2;
    public static final int GET_TABLE = 0x12;
    public static final int DELETE = 0x15;

    /** Where the record starts. */
    public static final int AT = 56;

    public static final Layout HEADER = new Layout("SA", AT);
    public static final LongField SM_KEY = HEADER.longField("SM_Key", 288);
    public static final Field RECORD_WORDS = HEADER.field("AttributeOffset", 352, 16);

    /** Which of the record's fields the request has filled in. */
    public static final LongField COMPONENTS = HEADER.longField("ComponentMask", 384);

    public static final int NO_RESOURCES = 0x0100;
    public static final int INVALID_REQUEST = 0x0200;
    public static final int NO_RECORDS = 0x0300;
    public static final int TOO_MANY_RECORDS = 0x0400;
    public static final int INVALID_GID = 0x0500;
    public static final int TOO_FEW_COMPONENTS = 0x0600;

    /** The selector that goes with an MTU, a rate or a lifetime in an answer. */
    public static final int EXACTLY = 2;

    /** The bits of the class's CapabilityMask. */
    public static final int HAS_MULTICAST = 1 << 9;

    public static final int MATCHES_CAPABILITIES = 1 << 13;

    /** Those of its CapabilityMask2. */
    public static final int HAS_EXTENDED_SPEEDS = 1 << 7;

    public static final int MATCHES_CAPABILITIES_2 = 1 << 10;
    public static final int HAS_SEND_ONLY_FULL_MEMBERS = 1 << 12;
    public static final int HAS_WIDTH_2X = 1 << 13;
    public static final int HAS_HDR = 1 << 15;
    public static final int HAS_NDR = 1 << 17;

    private Sa() {}
}
