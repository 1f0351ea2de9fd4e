package muslin.abi;

import java.nio.ByteBuffer;

/** The bytes of one structure, read and written by member name. Hot paths use {@link Slot}s instead. */
public final class StructValue {
    private final Struct struct;
    private final byte[] bytes;

    StructValue(Struct struct, byte[] bytes) {
        this.struct = struct;
        this.bytes = bytes;
    }

    public byte[] bytes() {
        return bytes;
    }

    public long get(String member) {
        return struct.slot(member).get(bytes, 0);
    }

    public int getInt(String member) {
        return (int) get(member);
    }

    public boolean isSet(String member) {
        return get(member) != 0;
    }

    public int getNetwork(String member) {
        return (int) struct.slot(member).swapped(get(member));
    }

    /** An array member, in network order. */
    public ByteBuffer array(String member) {
        Slot slot = struct.slot(member);
        return ByteBuffer.wrap(bytes).slice(slot.offset(), slot.bytes());
    }

    public StructValue set(String member, long value) {
        struct.slot(member).set(bytes, 0, value);
        return this;
    }

    public StructValue set(String member, boolean value) {
        return set(member, value ? 1 : 0);
    }

    public StructValue setNetwork(String member, long value) {
        return set(member, struct.slot(member).swapped(value));
    }
}
