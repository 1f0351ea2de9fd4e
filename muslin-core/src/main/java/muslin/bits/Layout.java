package muslin.bits;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** A header or attribute: its size and its fields. Bits that no field covers are reserved or not modelled. */
public final class Layout {
    private final String name;
    private final int bytes;
    private final List<Member> members = new ArrayList<>();

    public Layout(String name, int bytes) {
        this.name = name;
        this.bytes = bytes;
    }

    public Field field(String fieldName, int bit, int width) {
        return add(new Field(fieldName, bit, width));
    }

    /** Equal fields in a row, numbered from 0. */
    public List<Field> fields(String stem, int firstBit, int width, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> field(stem + i, firstBit + i * width, width))
                .toList();
    }

    public LongField longField(String fieldName, int bit) {
        return add(new LongField(fieldName, bit));
    }

    private <M extends Member> M add(M member) {
        int end = member.bit() + member.width();
        for (Member other : members) {
            if (member.bit() < other.bit() + other.width() && other.bit() < end) {
                throw new IllegalArgumentException(member.name() + " overlaps " + other.name() + " in " + name);
            }
        }
        if (end > bytes * 8) {
            throw new IllegalArgumentException(member.name() + " ends beyond " + name);
        }
        members.add(member);
        return member;
    }

    public int bytes() {
        return bytes;
    }

    public List<Member> members() {
        return Collections.unmodifiableList(members);
    }

    public String print(byte[] data, int at) {
        var text = new StringJoiner(" ", name + "{", "}");
        for (Member member : members) {
            text.add(member.name() + "=0x" + Long.toHexString(member.read(data, at)));
        }
        return text.toString();
    }
}
