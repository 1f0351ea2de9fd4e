package muslin.wire;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;

/** A packet's two checksums. Both go on the wire low byte first. */
public final class Crc {
    private static final int VCRC_POLYNOMIAL_REFLECTED = 0xD008;
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    /** Part n is for a byte that n others follow, so that eight can be taken at a step. */
    private static final char[] VCRC_TABLE = new char[8 * 256];

    static {
        for (int value = 0; value < 256; value++) {
            int crc = value;
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc >>> 1) ^ ((crc & 1) * VCRC_POLYNOMIAL_REFLECTED);
            }
            VCRC_TABLE[value] = (char) crc;
        }
        for (int i = 256; i < VCRC_TABLE.length; i++) {
            VCRC_TABLE[i] = (char) ((VCRC_TABLE[i - 256] >>> 8) ^ VCRC_TABLE[VCRC_TABLE[i - 256] & 0xFF]);
        }
    }

    private Crc() {}

    /** The ICRC of the first {@code length} bytes. Fields that switches and routers may change count as all ones. */
    public static int invariant(byte[] wire, int bthAt, int length) {
        byte[] masked = Arrays.copyOf(wire, bthAt + Bth.BYTES);
        if (bthAt == Lrh.BYTES) {
            Lrh.VL.set(masked, 0, -1);
        } else {
            Arrays.fill(masked, 0, Lrh.BYTES, (byte) -1);
            Grh.TRAFFIC_CLASS.set(masked, Lrh.BYTES, -1);
            Grh.FLOW_LABEL.set(masked, Lrh.BYTES, -1);
            Grh.HOP_LIMIT.set(masked, Lrh.BYTES, -1);
        }
        masked[bthAt + Bth.FECN.bit() / 8] = -1;
        var crc = new CRC32();
        crc.update(masked);
        crc.update(wire, masked.length, length - masked.length);
        return (int) crc.getValue();
    }

    /** The VCRC of the first {@code length} bytes. */
    public static short variant(byte[] wire, int length) {
        int crc = 0xFFFF;
        int i = 0;
        for (; i + Long.BYTES <= length; i += Long.BYTES) {
            long word = (long) WORD.get(wire, i);
            int later = 0;
            for (int place = 2; place < Long.BYTES; place++) {
                later ^= VCRC_TABLE[(7 - place) * 256 + ((int) (word >>> (8 * place)) & 0xFF)];
            }
            crc ^= (int) word;
            crc = later ^ VCRC_TABLE[7 * 256 + (crc & 0xFF)] ^ VCRC_TABLE[6 * 256 + ((crc >>> 8) & 0xFF)];
        }
        for (; i < length; i++) {
            crc = (crc >>> 8) ^ VCRC_TABLE[(crc ^ wire[i]) & 0xFF];
        }
        return (short) ~crc;
    }
}
