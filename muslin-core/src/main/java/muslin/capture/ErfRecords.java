package muslin.capture;

import java.nio.ByteBuffer;

/** Records that each hold an ERF header and an InfiniBand packet from its LRH on. */
final class ErfRecords extends PcapRecords {
    private static final int LINK_TYPE_ERF = 197;
    private static final int ERF_HEADER_BYTES = 16;
    private static final byte TYPE_INFINIBAND = 21;
    private static final int VARYING_LENGTH = 0x04;

    /** ERF's capture interface tells the two directions apart. */
    private static final int RECEIVED = 1;

    static final int DAMAGED = 0x10;

    ErfRecords() {
        super(LINK_TYPE_ERF, ERF_HEADER_BYTES);
    }

    @Override
    void putPreamble(ByteBuffer into, long epochNs, Fate fate, int keptBytes, int wireBytes) {
        long seconds = epochNs / 1_000_000_000;
        long ns = epochNs % 1_000_000_000;
        int flags = switch (fate) {
            case SENT -> 0;
            case RECEIVED -> RECEIVED;
            case DAMAGED -> RECEIVED | DAMAGED;
        };
        into.putLong(Long.reverseBytes(seconds << 32 | (ns << 32) / 1_000_000_000))
                .put(TYPE_INFINIBAND)
                .put((byte) (flags | VARYING_LENGTH))
                .putShort((short) (ERF_HEADER_BYTES + keptBytes))
                .putShort((short) 0)
                .putShort((short) wireBytes);
    }
}
