package muslin.adapter;

/** The 64-bit word that ends an entry of a receive header queue. */
final class EntryFlags {
    static final int TYPE_IB = 2;
    static final int TYPE_ERROR = 3;
    /** The header is there, but the payload found no buffer. */
    static final long NO_BUFFER = 1L << 59;

    private static final int TYPE_AT = 12;
    private static final int USES_BUFFER = 1 << 15;
    private static final int BUFFER_AT = 16;
    private static final int BUFFER_MASK = 0x7FF;
    private static final int STAMP_AT = 28;

    private EntryFlags() {}

    static long of(int words, int type, int stamp) {
        return (long) stamp << STAMP_AT | (long) type << TYPE_AT | words;
    }

    static long withBuffer(long flags, int index) {
        return flags | USES_BUFFER | (long) (index & BUFFER_MASK) << BUFFER_AT;
    }

    static int type(long flags) {
        return (int) flags >>> TYPE_AT & 7;
    }

    static boolean usesBuffer(long flags) {
        return (flags & USES_BUFFER) != 0;
    }

    static int stamp(long flags) {
        return (int) flags >>> STAMP_AT;
    }
}
