package muslin.engine;

/** One count for each constant of a catalogue. */
public final class Counters<C extends Enum<C>> {
    private final long[] counts;

    public Counters(int size) {
        counts = new long[size];
    }

    public void increment(C counter) {
        counts[counter.ordinal()]++;
    }

    public void add(C counter, long amount) {
        counts[counter.ordinal()] += amount;
    }

    public void addAll(Counters<C> others) {
        for (int i = 0; i < counts.length; i++) {
            counts[i] += others.counts[i];
        }
    }

    public long get(C counter) {
        return counts[counter.ordinal()];
    }

    public void clear(C counter) {
        counts[counter.ordinal()] = 0;
    }
}
