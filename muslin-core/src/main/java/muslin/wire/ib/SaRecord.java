package muslin.wire.ib;

import java.util.Arrays;
import java.util.stream.Stream;
import muslin.bits.Field;
import org.jspecify.annotations.Nullable;

/** The kinds of record that an SA keeps. Bit n of a component mask names the nth run of bits in the record. */
public enum SaRecord {
    NODE(0x11, "16 16 8 8 8 8 64 64 64 16 16 32 8 24 512"),
    PORT_INFO(
            0x12,
            "16 8 8 64 64 16 16 32 16 16 8 8 8 8 4 4 4 4 2 3 3 4 4 4 4 4 4 8 8 8 4 4 3 5 4 1 1 1 1 16 16 16 8 1 2 5 3 5"
                    + " 4 4 16 8 24 16 4 4 3 5"),
    SL_TO_VL(0x13, "16 8 8 32 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4"),
    SWITCH_INFO(0x14, "16 16 16 16 16 16 8 8 8 5 1 2 16 16 1 1 1 1 1 3 8 16"),
    LINEAR_TABLE(0x15, "16 16 32 512"),
    MULTICAST_TABLE(0x17, "16 4 3 9 32 512"),
    SM_INFO(0x18, "16 16 64 64 32 4 4"),
    LINK(0x20, "16 8 8 16"),
    GUID_INFO(0x30, "16 8 8 32 64 64 64 64 64 64 64 64"),
    SERVICE(0x31, "64 128 16 16 32 128 512 512"),
    PKEY_TABLE(0x33, "16 16 8 24 512"),
    PATH(PathRecord.ID, "8 56 128 128 16 16 1 3 20 8 8 1 7 16 12 4 2 6 2 6 2 6 8 48"),
    VL_ARBITRATION(0x36, "16 8 8 32 512"),
    MULTICAST_MEMBER(McMemberRecord.ID, "128 128 32 16 2 6 8 16 2 6 2 6 4 20 8 4 4 1"),
    INFORM_INFO(0xF3, "128 16 48 288");

    /** Every record about a port starts with its LID. The other keys follow, as each kind has them. */
    public static final Field LID = new Field("LID", 0, 16);

    public static final Field FIRST_BYTE_KEY = new Field("PortNum", 16, 8);
    public static final Field SECOND_BYTE_KEY = new Field("OutputPortNum", 24, 8);
    public static final Field BLOCK = new Field("BlockNum", 16, 16);
    public static final Field PKEY_PORT = new Field("PortNum", 32, 8);
    public static final Field MULTICAST_POSITION = new Field("Position", 16, 4);
    public static final Field MULTICAST_BLOCK = new Field("BlockNum", 23, 9);
    public static final Field TO_LID = new Field("ToLID", 32, 16);

    private final int id;

    @SuppressWarnings("ImmutableEnumChecker") // Never written after construction.
    private final int[] starts;

    SaRecord(int id, String widths) {
        this.id = id;
        starts = Stream.of(("0 " + widths).split(" ", -1))
                .mapToInt(Integer::parseInt)
                .toArray();
        for (int i = 1; i < starts.length; i++) {
            starts[i] += starts[i - 1];
        }
    }

    public static @Nullable SaRecord of(int attribute) {
        return Stream.of(values())
                .filter(kind -> kind.id == attribute)
                .findAny()
                .orElse(null);
    }

    public int id() {
        return id;
    }

    /** Records in a table are padded to whole words. */
    public int bytes() {
        return Math.ceilDiv(starts[starts.length - 1], Long.SIZE) * Long.BYTES;
    }

    /** The bit of the component mask for the field that starts at this bit of the record. */
    public long component(int bit) {
        int index = Arrays.binarySearch(starts, bit);
        if (index < 0) {
            throw new IllegalArgumentException("no component of " + this + " starts at bit " + bit);
        }
        return 1L << index;
    }

    /** A record that has ones in the named components. */
    public byte[] select(long components) {
        byte[] mask = new byte[bytes()];
        for (int index = 0; index < starts.length - 1; index++) {
            for (int bit = starts[index]; (components >>> index & 1) != 0 && bit < starts[index + 1]; bit++) {
                mask[bit / Byte.SIZE] |= (byte) (0x80 >> (bit % Byte.SIZE));
            }
        }
        return mask;
    }
}
