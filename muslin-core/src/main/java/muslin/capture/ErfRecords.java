package muslin.capture;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** A growing run of pcap records, each an ERF header and an InfiniBand packet from its LRH on. */
final class ErfRecords {
    private static final int NANOSECOND_PCAP = 0xA1B2_3C4D;
    private static final int LINK_TYPE_ERF = 197;
    private static final int RECORD_HEADER_BYTES = 16;
    private static final int ERF_HEADER_BYTES = 16;
    private static final byte TYPE_INFINIBAND = 21;
    private static final int VARYING_LENGTH = 0x04;

    /** ERF's flags. Its capture interface tells the two directions apart. */
    static final int SENT = 0;

    static final int RECEIVED = 1;
    static final int DAMAGED = 0x10;

    private ByteBuffer bytes = ByteBuffer.allocate(1 << 16);

    static byte[] fileHeader(int snapBytes) {
        return ByteBuffer.allocate(24)
                .putInt(NANOSECOND_PCAP)
                .putShort((short) 2)
                .putShort((short) 4)
                .putLong(0)
                .putInt(ERF_HEADER_BYTES + snapBytes)
                .putInt(LINK_TYPE_ERF)
                .array();
    }

    void add(long epochNs, int flags, byte[] wire, int keptBytes, int wireBytes) {
        if (bytes.remaining() < RECORD_HEADER_BYTES + ERF_HEADER_BYTES + keptBytes) {
            bytes = ByteBuffer.allocate(2 * bytes.capacity()).put(bytes.flip());
        }
        long seconds = epochNs / 1_000_000_000;
        long ns = epochNs % 1_000_000_000;
        bytes.putInt((int) seconds)
                .putInt((int) ns)
                .putInt(ERF_HEADER_BYTES + keptBytes)
                .putInt(ERF_HEADER_BYTES + wireBytes)
                .putLong(Long.reverseBytes(seconds << 32 | (ns << 32) / 1_000_000_000))
                .put(TYPE_INFINIBAND)
                .put((byte) (flags | VARYING_LENGTH))
                .putShort((short) (ERF_HEADER_BYTES + keptBytes))
                .putShort((short) 0)
                .putShort((short) wireBytes)
                .put(wire, 0, keptBytes);
    }

    int size() {
        return bytes.position();
    }

    void drainTo(OutputStream out) throws IOException {
        out.write(bytes.array(), 0, size());
        bytes.clear();
    }
}
