package muslin.wire.roce;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import muslin.wire.Bth;
import muslin.wire.Grh;

/** RoCEv2's ICRC: a CRC-32 from the IP header on, after eight bytes of ones. An instance belongs to one thread. */
final class Icrc {
    private static final int ABSENT_LRH_BYTES = 8;
    private static final int POLYNOMIAL_REFLECTED = 0xEDB8_8320;
    private static final int ONE = 1 << 31;

    /** Entry n undoes the shifting of a CRC over n words: it is x^(-32n), in the CRC's order of bits. */
    private static final int[] BACKWARDS = new int[RoceCodec.MAX_FRAME_BYTES / 4];

    static {
        int power = ONE;
        for (int words = 0; words < BACKWARDS.length; words++) {
            BACKWARDS[words] = power;
            for (int bit = 0; bit < 32; bit++) {
                power = power < 0 ? (power ^ POLYNOMIAL_REFLECTED) << 1 | 1 : power << 1;
            }
        }
    }

    private final CRC32 crc = new CRC32();
    private final byte[] masked = new byte[ABSENT_LRH_BYTES + Grh.BYTES + Udp.BYTES + Bth.BYTES];

    Icrc() {
        Arrays.fill(masked, (byte) -1);
    }

    /** Takes in a frame up to the given length. The fields that routers may change count as all ones. */
    Icrc start(byte[] frame, int length) {
        int ipBytes = RoceCodec.ipBytes(frame);
        int udpAt = ABSENT_LRH_BYTES + ipBytes;
        int maskedBytes = ipBytes + Udp.BYTES + Bth.BYTES;
        System.arraycopy(frame, EthernetHeader.BYTES, masked, ABSENT_LRH_BYTES, maskedBytes);
        if (ipBytes == Ipv4.BYTES) {
            Ipv4.TYPE_OF_SERVICE.set(masked, ABSENT_LRH_BYTES, -1);
            Ipv4.TIME_TO_LIVE.set(masked, ABSENT_LRH_BYTES, -1);
            Ipv4.CHECKSUM.set(masked, ABSENT_LRH_BYTES, -1);
        } else {
            Grh.TRAFFIC_CLASS.set(masked, ABSENT_LRH_BYTES, -1);
            Grh.FLOW_LABEL.set(masked, ABSENT_LRH_BYTES, -1);
            Grh.HOP_LIMIT.set(masked, ABSENT_LRH_BYTES, -1);
        }
        Udp.CHECKSUM.set(masked, udpAt, -1);
        masked[udpAt + Udp.BYTES + Bth.FECN.bit() / 8] = -1;
        crc.reset();
        crc.update(masked, 0, ABSENT_LRH_BYTES + maskedBytes);
        crc.update(frame, EthernetHeader.BYTES + maskedBytes, length - EthernetHeader.BYTES - maskedBytes);
        return this;
    }

    /** Takes in what remains in the buffer. */
    Icrc add(ByteBuffer more) {
        crc.update(more);
        return this;
    }

    int value() {
        return (int) crc.getValue();
    }

    /**
     * The IPv4 identification that explains a packet's ICRC, or -1 if none does. A CRC is linear, so the difference
     * between two, shifted back to the header's second word, is the difference between the packets in that word.
     *
     * @param difference between the ICRC that came and the one for identification 0
     * @param coveredBytes from the IP header to just before the ICRC
     */
    static int identificationFor(int difference, int coveredBytes) {
        int word = 0;
        int multiple = difference;
        for (int rest = difference == 0 ? 0 : BACKWARDS[coveredBytes / 4 - 1]; rest != 0; rest <<= 1) {
            word ^= multiple & (rest >> 31);
            multiple = (multiple >>> 1) ^ (POLYNOMIAL_REFLECTED & -(multiple & 1));
        }
        return word >>> 16 == 0 ? Integer.reverseBytes(word) >>> 16 : -1;
    }
}
