package muslin.abi;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A C structure, laid out by natural alignment. Names are those of the header, so that a test can ask the compiler
 * for every offset. Each call that adds members takes their names, separated by spaces.
 */
public final class Struct {
    private final String name;
    private final Map<String, Slot> slots = new LinkedHashMap<>();
    private int end;
    private int alignment = 1;

    public Struct(String name) {
        this.name = name;
    }

    public Struct u8(String names) {
        return add(names, 1, 1);
    }

    public Struct u16(String names) {
        return add(names, 2, 2);
    }

    public Struct u32(String names) {
        return add(names, 4, 4);
    }

    public Struct u64(String names) {
        return add(names, 8, 8);
    }

    public Struct array(String member, int elementBytes, int count) {
        return add(member, elementBytes * count, elementBytes);
    }

    /** Its members become {@code member.inner}. */
    public Struct nested(String member, Struct inner) {
        int start = add(member, inner.bytes(), inner.alignment).slot(member).offset();
        for (Map.Entry<String, Slot> entry : inner.slots.entrySet()) {
            Slot slot = entry.getValue();
            slots.put(member + "." + entry.getKey(), new Slot(start + slot.offset(), slot.bytes()));
        }
        return this;
    }

    /** Goes on at the offset: back for a union's next alternative, or on past members that nothing uses. */
    public Struct at(int offset) {
        end = offset;
        return this;
    }

    private Struct add(String names, int bytes, int align) {
        alignment = Math.max(alignment, align);
        for (String member : names.split(" ", -1)) {
            end = Math.ceilDiv(end, align) * align;
            slots.put(member, new Slot(end, bytes));
            end += bytes;
        }
        return this;
    }

    public String name() {
        return name;
    }

    public int bytes() {
        return Math.ceilDiv(end, alignment) * alignment;
    }

    public Map<String, Slot> slots() {
        return Collections.unmodifiableMap(slots);
    }

    public Slot slot(String member) {
        Slot slot = slots.get(member);
        if (slot == null) {
            throw new IllegalStateException(name + " has no member " + member);
        }
        return slot;
    }

    public StructValue blank() {
        return new StructValue(this, new byte[bytes()]);
    }

    /** A copy. Members that the data is too short for read as zero. */
    public StructValue from(byte[] data, int at) {
        return new StructValue(this, Arrays.copyOfRange(data, at, at + bytes()));
    }
}
