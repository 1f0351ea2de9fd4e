package muslin.wire;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.engine.Engine;

/** ACK Extended Transport Header, and the codes in its syndrome: a kind in the top three bits, a value below. */
public final class Aeth {
    public static final Layout LAYOUT = new Layout("AETH", 4);
    public static final Field SYNDROME = LAYOUT.field("Syndrome", 0, 8);
    public static final Field MSN = LAYOUT.field("MSN", 8, 24);

    public static final int KIND_MASK = 0xE0;
    public static final int VALUE_MASK = 0x1F;
    public static final int ACK = 0x00;
    public static final int RNR_NAK = 0x20;
    public static final int NAK = 0x60;

    public static final int NAK_SEQUENCE = NAK;
    public static final int NAK_INVALID_REQUEST = NAK + 1;
    public static final int NAK_ACCESS = NAK + 2;
    public static final int NAK_OPERATION = NAK + 3;

    public static final int UNLIMITED_CREDITS = 31;

    private Aeth() {}

    /** The number that a credit code stands for: 0, 1, 2, 3, 4, 6, 8, 12, doubling every two codes. */
    public static int credits(int code) {
        return code < 2 ? code : (2 + code % 2) << (code / 2 - 1);
    }

    /** The highest code that promises no more than the posted receives. */
    public static int creditCode(int receives) {
        if (receives < 2) {
            return receives;
        }
        int log = 31 - Integer.numberOfLeadingZeros(receives);
        return Math.min(30, 2 * log + ((receives >> (log - 1)) & 1));
    }

    /** RNR delays follow the credit series in units of 10 µs, with code 0 standing for the step after 31. */
    public static long rnrDelayPs(int code) {
        return credits(code == 0 ? 32 : code) * 10L * Engine.MICROSECOND;
    }
}
