package muslin.bits;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A big-endian field that lies within one aligned 32-bit word. Keep it in a static final, where it costs a shift. */
public record Field(String name, int bit, int width) implements Member {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    public Field {
        if (width < 1 || bit % 32 + width > 32) {
            throw new IllegalArgumentException(name + " crosses a word");
        }
    }

    public int get(byte[] bytes, int at) {
        return ((int) WORD.get(bytes, at + bit / 32 * 4) << (bit % 32)) >>> (32 - width);
    }

    public boolean isSet(byte[] bytes, int at) {
        return get(bytes, at) != 0;
    }

    /** Stores the low bits of the value. */
    public void set(byte[] bytes, int at, int value) {
        int shift = 32 - bit % 32 - width;
        int mask = (-1 >>> (32 - width)) << shift;
        int index = at + bit / 32 * 4;
        WORD.set(bytes, index, ((int) WORD.get(bytes, index) & ~mask) | ((value << shift) & mask));
    }

    public void set(byte[] bytes, int at, boolean value) {
        set(bytes, at, value ? 1 : 0);
    }

    /** The count, or the field's largest value if the count does not fit. */
    public long saturate(long count) {
        return Math.min(count, (1L << width) - 1);
    }

    @Override
    public long read(byte[] bytes, int at) {
        return Integer.toUnsignedLong(get(bytes, at));
    }

    @Override
    public void write(byte[] bytes, int at, long value) {
        set(bytes, at, (int) value);
    }
}
