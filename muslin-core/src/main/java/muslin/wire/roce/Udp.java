package muslin.wire.roce;

import muslin.bits.Field;
import muslin.bits.Layout;

/** A UDP header. RoCEv2 leaves its checksum at 0. */
public final class Udp {
    public static final int BYTES = 8;
    public static final int ROCE_PORT = 4791;

    static final int PROTOCOL = 17;

    static final Layout LAYOUT = new Layout("UDP", BYTES);
    static final Field SOURCE_PORT = LAYOUT.field("SourcePort", 0, 16);
    static final Field DESTINATION_PORT = LAYOUT.field("DestinationPort", 16, 16);
    static final Field LENGTH = LAYOUT.field("Length", 32, 16);
    static final Field CHECKSUM = LAYOUT.field("Checksum", 48, 16);

    private Udp() {}

    static void put(byte[] bytes, int at, int sourcePort, int udpBytes) {
        SOURCE_PORT.set(bytes, at, sourcePort);
        DESTINATION_PORT.set(bytes, at, ROCE_PORT);
        LENGTH.set(bytes, at, udpBytes);
        CHECKSUM.set(bytes, at, 0);
    }
}
