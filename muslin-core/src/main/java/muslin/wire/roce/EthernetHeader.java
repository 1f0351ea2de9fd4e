package muslin.wire.roce;

import muslin.bits.Field;
import muslin.bits.Layout;

/** An Ethernet header without a VLAN tag. */
public final class EthernetHeader {
    public static final int BYTES = 14;

    /** The checksum that ends a frame on the cable. Captures and sockets do not show it. */
    public static final int FCS_BYTES = 4;

    static final int TYPE_IPV4 = 0x0800;
    static final int TYPE_IPV6 = 0x86DD;

    static final Layout LAYOUT = new Layout("Ethernet", BYTES);
    static final Field DESTINATION_HIGH = LAYOUT.field("DestinationHigh", 0, 32);
    static final Field DESTINATION_LOW = LAYOUT.field("DestinationLow", 32, 16);
    static final Field SOURCE_HIGH = LAYOUT.field("SourceHigh", 48, 16);
    static final Field SOURCE_LOW = LAYOUT.field("SourceLow", 64, 32);
    static final Field TYPE = LAYOUT.field("EtherType", 96, 16);

    private EthernetHeader() {}

    static void put(byte[] frame, long destination, long source, int type) {
        DESTINATION_HIGH.write(frame, 0, destination >>> 16);
        DESTINATION_LOW.write(frame, 0, destination);
        SOURCE_HIGH.write(frame, 0, source >>> 32);
        SOURCE_LOW.write(frame, 0, source);
        TYPE.set(frame, 0, type);
    }

    static long destination(byte[] frame) {
        return DESTINATION_HIGH.read(frame, 0) << 16 | DESTINATION_LOW.read(frame, 0);
    }

    static long source(byte[] frame) {
        return SOURCE_HIGH.read(frame, 0) << 32 | SOURCE_LOW.read(frame, 0);
    }
}
