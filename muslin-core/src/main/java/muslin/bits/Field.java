package muslin.bits;

/**
 * A big-endian field that lies within one aligned 32-bit word. Keep it in a static final, where it costs its loads and a
 * shift. It goes byte by byte, since a VarHandle is slow until it is compiled, and slow to compile.
 */
public record Field(String name, int bit, int width) implements Member {

    public Field {
        if (width < 1 || bit % 32 + width > 32) {
            throw new IllegalArgumentException(name + " crosses a word");
        }
    }

    public int get(byte[] bytes, int at) {
        int first = at + (bit >> 3);
        int end = (bit & 7) + width;
        int word = bytes[first] << 24;
        if (end > 8) {
            word |= (bytes[first + 1] & 0xFF) << 16;
        }
        if (end > 16) {
            word |= (bytes[first + 2] & 0xFF) << 8;
        }
        if (end > 24) {
            word |= bytes[first + 3] & 0xFF;
        }
        return word << (bit & 7) >>> (32 - width);
    }

    public boolean isSet(byte[] bytes, int at) {
        return get(bytes, at) != 0;
    }

    /** Stores the low bits of the value. */
    public void set(byte[] bytes, int at, int value) {
        int first = at + (bit >> 3);
        int end = (bit & 7) + width;
        int mask = -1 << (32 - width) >>> (bit & 7);
        int word = value << (32 - end) & mask;
        bytes[first] = (byte) ((bytes[first] & ~mask >> 24) | word >> 24);
        if (end > 8) {
            bytes[first + 1] = (byte) ((bytes[first + 1] & ~mask >> 16) | word >> 16);
        }
        if (end > 16) {
            bytes[first + 2] = (byte) ((bytes[first + 2] & ~mask >> 8) | word >> 8);
        }
        if (end > 24) {
            bytes[first + 3] = (byte) ((bytes[first + 3] & ~mask) | word);
        }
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
