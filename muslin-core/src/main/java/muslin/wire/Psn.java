package muslin.wire;

/** Arithmetic on 24-bit packet and message sequence numbers, which must never meet {@code <} or {@code >}. */
public final class Psn {
    public static final int MASK = 0xFF_FFFF;

    private Psn() {}

    public static int add(int psn, int steps) {
        return (psn + steps) & MASK;
    }

    /** How far {@code to} is ahead of {@code from}; negative if it is behind. */
    public static int distance(int from, int to) {
        return ((to - from) << 8) >> 8;
    }
}
