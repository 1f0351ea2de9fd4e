package muslin.fabric;

/** The data that a port has sent and received on each service level, in units of four octets. VL15 has no level. */
public final class LevelCounters {
    public static final int LEVELS = 16;

    private final long[] words = new long[2 * LEVELS];

    LevelCounters() {}

    void add(boolean sent, int sl, long amount) {
        words[index(sent, sl)] += amount;
    }

    public long get(boolean sent, int sl) {
        return words[index(sent, sl)];
    }

    public void clear(boolean sent, int sl) {
        words[index(sent, sl)] = 0;
    }

    private static int index(boolean sent, int sl) {
        return 2 * sl + (sent ? 1 : 0);
    }
}
