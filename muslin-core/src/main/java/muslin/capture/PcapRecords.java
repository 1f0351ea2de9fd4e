package muslin.capture;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import muslin.wire.Framing;
import muslin.wire.roce.RoceFraming;

/** A growing run of pcap records. */
abstract class PcapRecords {
    private static final int NANOSECOND_PCAP = 0xA1B2_3C4D;
    private static final int RECORD_HEADER_BYTES = 16;

    /** What became of a packet. */
    enum Fate {
        SENT,
        RECEIVED,
        DAMAGED
    }

    private final int linkType;
    private final int preambleBytes;
    private ByteBuffer bytes = ByteBuffer.allocate(1 << 16);

    PcapRecords(int linkType, int preambleBytes) {
        this.linkType = linkType;
        this.preambleBytes = preambleBytes;
    }

    static PcapRecords of(Framing framing) {
        return framing instanceof RoceFraming ? new EthernetRecords() : new ErfRecords();
    }

    /** Puts what the link type has before each packet. */
    abstract void putPreamble(ByteBuffer into, long epochNs, Fate fate, int keptBytes, int wireBytes);

    final byte[] fileHeader(int snapBytes) {
        return ByteBuffer.allocate(24)
                .putInt(NANOSECOND_PCAP)
                .putShort((short) 2)
                .putShort((short) 4)
                .putLong(0)
                .putInt(preambleBytes + snapBytes)
                .putInt(linkType)
                .array();
    }

    final void add(long epochNs, Fate fate, byte[] wire, int keptBytes, int wireBytes) {
        if (bytes.remaining() < RECORD_HEADER_BYTES + preambleBytes + keptBytes) {
            bytes = ByteBuffer.allocate(2 * bytes.capacity()).put(bytes.flip());
        }
        bytes.putInt((int) (epochNs / 1_000_000_000))
                .putInt((int) (epochNs % 1_000_000_000))
                .putInt(preambleBytes + keptBytes)
                .putInt(preambleBytes + wireBytes);
        putPreamble(bytes, epochNs, fate, keptBytes, wireBytes);
        bytes.put(wire, 0, keptBytes);
    }

    final int size() {
        return bytes.position();
    }

    final void drainTo(OutputStream out) throws IOException {
        out.write(bytes.array(), 0, size());
        bytes.clear();
    }
}
