package muslin.fabric;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses the data lane that sends next, by a port's two tables of lanes and weights. */
public final class Arbiter {
    /** A lane may send until it has used up its weight, in blocks of 64 bytes. Weight 0 skips the entry. */
    public record Entry(int vl, int weight) {}

    /** How many entries each table has. */
    public static final int ENTRIES = 16;

    public static final int NO_HIGH_LIMIT = 255;

    private static final int HIGH_LIMIT_BLOCKS = 64;
    private static final List<Entry> EVEN = IntStream.range(0, Port.DATA_LANES)
            .mapToObj(vl -> new Entry(vl, 64))
            .toList();

    private static final class Table {
        final List<Entry> entries;
        final int lanes;
        int index = -1;
        int blocksLeft;

        Table(List<Entry> entries) {
            this.entries = List.copyOf(entries);
            lanes = entries.stream()
                    .mapToInt(entry -> entry.weight == 0 ? 0 : 1 << entry.vl)
                    .reduce(0, (a, b) -> a | b);
        }

        /** One of the candidates must be in the table. */
        int choose(int candidates) {
            while (blocksLeft <= 0 || (candidates >> entries.get(index).vl & 1) == 0) {
                index = index + 1 == entries.size() ? 0 : index + 1;
                blocksLeft = entries.get(index).weight;
            }
            return entries.get(index).vl;
        }
    }

    private final Runnable onChange;
    private Table high = new Table(List.of());
    private Table low = new Table(EVEN);
    private int highLimit;
    private int highBlocksLeft;

    /** Null if the last choice was no contest. */
    private @Nullable Table chosen;

    Arbiter(Runnable onChange) {
        this.onChange = onChange;
    }

    public List<Entry> table(boolean highPriority) {
        return (highPriority ? high : low).entries;
    }

    /** False, and nothing changes, if there are too many entries or one is out of range. */
    public boolean setTable(boolean highPriority, List<Entry> entries) {
        if (entries.size() > ENTRIES
                || entries.stream().anyMatch(entry -> entry.vl >>> 4 != 0 || entry.weight >>> 8 != 0)) {
            return false;
        }
        if (highPriority) {
            high = new Table(entries);
        } else {
            low = new Table(entries);
        }
        onChange.run();
        return true;
    }

    public int highLimit() {
        return highLimit;
    }

    /** How much the high table may send, in units of 4096 bytes, before the low one gets a packet in. */
    public void setHighLimit(int limit) {
        highLimit = limit & NO_HIGH_LIMIT;
        highBlocksLeft = highLimit * HIGH_LIMIT_BLOCKS;
    }

    boolean serves(int vl) {
        return ((high.lanes | low.lanes) >> vl & 1) != 0;
    }

    /** A lane that no table serves comes first, so that the port finds it stuck. */
    int choose(int candidates) {
        int unserved = candidates & ~(high.lanes | low.lanes);
        if (unserved != 0) {
            return Integer.numberOfTrailingZeros(unserved);
        }
        boolean lowIsDue = (candidates & low.lanes) != 0 && highBlocksLeft < 0 && highLimit != NO_HIGH_LIMIT;
        chosen = (candidates & high.lanes) == 0 || lowIsDue ? low : high;
        return chosen.choose(candidates);
    }

    /** Ends a choice: the lane has sent so many blocks, or none. */
    @SuppressWarnings("ReferenceEquality")
    void charge(int blocks) {
        if (chosen != null && blocks > 0) {
            chosen.blocksLeft -= blocks;
            highBlocksLeft = chosen == high ? Math.max(-1, highBlocksLeft - blocks) : highLimit * HIGH_LIMIT_BLOCKS;
        }
        chosen = null;
    }
}
