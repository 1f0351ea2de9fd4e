package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;

/** The attributes of subnet management that are plain arrays or hold next to nothing. */
public final class Smp {
    public static final int DATA_BYTES = 64;

    public static final int NODE_DESCRIPTION = 0x0010;
    public static final int GUID_INFO = 0x0014;
    public static final int PKEY_TABLE = 0x0016;
    public static final int SL_TO_VL_TABLE = 0x0017;
    public static final int ARBITRATION_TABLE = 0x0018;
    public static final int LINEAR_TABLE = 0x0019;
    public static final int MULTICAST_TABLE = 0x001B;
    public static final int LED_INFO = 0x0031;
    public static final int PORT_INFO_EXTENDED = 0x0033;

    public static final Field LED_IS_ON = new Layout("LedInfo", 4).field("LedMask", 0, 1);

    private Smp() {}
}
