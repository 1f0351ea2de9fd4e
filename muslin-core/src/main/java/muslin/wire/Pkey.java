package muslin.wire;

/** Partition keys. */
public final class Pkey {
    public static final int DEFAULT = 0xFFFF;
    public static final int FULL_MEMBER = 0x8000;
    public static final int PARTITION = 0x7FFF;

    private Pkey() {}

    /** Two keys match if they name the same partition and at least one is a full member's. */
    public static boolean matches(int one, int other) {
        return (one & PARTITION) != 0 && ((one ^ other) & PARTITION) == 0 && ((one | other) & FULL_MEMBER) != 0;
    }

    public static int of(Packet packet) {
        return Bth.PKEY.get(packet.headers, packet.bthAt());
    }
}
