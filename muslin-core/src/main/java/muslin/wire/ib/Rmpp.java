package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.wire.Mad;

/** The header of the reliable multi-packet protocol. Its fields are placed from the start of the MAD. */
public final class Rmpp {
    public static final Layout HEADER = new Layout("RMPP", 36);
    public static final Field VERSION = HEADER.field("RMPPVersion", 192, 8);
    public static final Field TYPE = HEADER.field("RMPPType", 200, 8);
    public static final Field RESPONSE_TIME = HEADER.field("RRespTime", 208, 5);
    public static final Field LAST = HEADER.field("Last", 213, 1);
    public static final Field FIRST = HEADER.field("First", 214, 1);
    public static final Field ACTIVE = HEADER.field("Active", 215, 1);
    public static final Field STATUS = HEADER.field("RMPPStatus", 216, 8);
    public static final Field SEGMENT = HEADER.field("SegmentNumber", 224, 32);

    /** PayloadLength in a first or last segment, and NewWindowLast in an ACK. */
    public static final Field LENGTH_OR_WINDOW = HEADER.field("Data2", 256, 32);

    public static final int ONLY_VERSION = 1;

    public static final int DATA = 1;
    public static final int ACK = 2;
    public static final int STOP = 3;
    public static final int ABORT = 4;

    public static final int RESOURCES_EXHAUSTED = 1;
    public static final int TOOK_TOO_LONG = 118;
    public static final int BAD_SEGMENT = 120;
    public static final int BAD_TYPE = 121;
    public static final int WINDOW_TOO_SMALL = 122;
    public static final int SEGMENT_TOO_BIG = 123;
    public static final int BAD_STATUS = 124;
    public static final int UNSUPPORTED_VERSION = 125;
    public static final int UNSPECIFIED = 127;

    private static final int DEVICE_MANAGEMENT = 0x06;
    private static final int DEVICE_ADMINISTRATION = 0x10;
    private static final int BOOT_INFORMATION = 0x12;

    private Rmpp() {}

    public static boolean serves(int managementClass) {
        return dataAt(managementClass) != 0;
    }

    /** The length of the headers that every segment repeats, or 0 if the class does not use the protocol. */
    public static int dataAt(int managementClass) {
        return switch (managementClass) {
            case Sa.CLASS -> Sa.AT;
            case DEVICE_MANAGEMENT, DEVICE_ADMINISTRATION, BOOT_INFORMATION -> Mad.DATA_AT;
            default -> Vendor.hasOui(managementClass) ? Vendor.HEADER.bytes() : 0;
        };
    }

    /** What PayloadLength counts of a full segment: the class's own header too. */
    public static int payloadBytes(Mad segment) {
        return segment.capacity() - HEADER.bytes();
    }

    public static boolean isActive(Mad mad) {
        return serves(mad.get(Mad.CLASS)) && mad.get(ACTIVE) != 0;
    }
}
