package muslin.wire.roce;

import muslin.bits.Field;
import muslin.bits.Layout;

/** An IPv4 header without options. An IPv6 header has the GRH's layout. */
public final class Ipv4 {
    public static final int BYTES = 20;

    /** Version 4, and five words of header. */
    static final int PLAIN = 0x45;

    static final int DONT_FRAGMENT = 0x4000;

    static final Layout LAYOUT = new Layout("IPv4", BYTES);
    static final Field VERSION_AND_WORDS = LAYOUT.field("VersionIHL", 0, 8);
    static final Field TYPE_OF_SERVICE = LAYOUT.field("TOS", 8, 8);
    static final Field LENGTH = LAYOUT.field("TotalLength", 16, 16);
    static final Field IDENTIFICATION = LAYOUT.field("Identification", 32, 16);
    static final Field FRAGMENT = LAYOUT.field("FlagsOffset", 48, 16);
    static final Field TIME_TO_LIVE = LAYOUT.field("TTL", 64, 8);
    static final Field PROTOCOL = LAYOUT.field("Protocol", 72, 8);
    static final Field CHECKSUM = LAYOUT.field("Checksum", 80, 16);
    static final Field SOURCE = LAYOUT.field("Source", 96, 32);
    static final Field DESTINATION = LAYOUT.field("Destination", 128, 32);

    private Ipv4() {}

    /** Starts the header of a UDP datagram. It still lacks its identification and its checksum. */
    static void put(byte[] bytes, int at, int source, int destination, int udpBytes, int typeOfService, int hops) {
        VERSION_AND_WORDS.set(bytes, at, PLAIN);
        TYPE_OF_SERVICE.set(bytes, at, typeOfService);
        LENGTH.set(bytes, at, BYTES + udpBytes);
        IDENTIFICATION.set(bytes, at, 0);
        FRAGMENT.set(bytes, at, DONT_FRAGMENT);
        TIME_TO_LIVE.set(bytes, at, hops);
        PROTOCOL.set(bytes, at, Udp.PROTOCOL);
        CHECKSUM.set(bytes, at, 0);
        SOURCE.set(bytes, at, source);
        DESTINATION.set(bytes, at, destination);
    }

    static void finish(byte[] bytes, int at, int identification) {
        IDENTIFICATION.set(bytes, at, identification);
        int sum = 0;
        for (int i = at; i < at + BYTES; i += 2) {
            sum += (bytes[i] & 0xFF) << 8 | (bytes[i + 1] & 0xFF);
        }
        sum = (sum & 0xFFFF) + (sum >>> 16);
        CHECKSUM.set(bytes, at, ~(sum + (sum >>> 16)));
    }
}
