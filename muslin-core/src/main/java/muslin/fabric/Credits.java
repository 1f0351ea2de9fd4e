package muslin.fabric;

import java.util.Arrays;
import muslin.engine.Engine;
import muslin.wire.Packet;

/**
 * A lane's share of the buffer at the far end of its link, in 64-byte blocks. Returning credits are kept with their
 * arrival times and collected on demand, which saves an event for every packet.
 */
final class Credits {
    static final int BUFFER_BLOCKS = 512;
    private static final int IN_TRANSIT = 16;

    /** No packet takes as long on the slowest link. An arrival that seems further off is one that the clock has lapped. */
    private static final long LONGEST_RETURN_PS = 10 * Engine.SECOND;

    /** Pairs of an arrival time and blocks, oldest first. There are rarely more than three, in one cache line. */
    private long[] returning = new long[2 * 3];

    private int count;
    private int capacity = BUFFER_BLOCKS;
    private int available = BUFFER_BLOCKS;

    static int blocksFor(Packet packet) {
        return (packet.words() * 4 + Packet.VCRC_BYTES + 63) / 64;
    }

    boolean take(int wanted, long nowPs) {
        collect(nowPs);
        if (available < wanted) {
            return false;
        }
        available -= wanted;
        return true;
    }

    int capacity() {
        return capacity;
    }

    /** What is in use stays so. */
    void resize(int blocksInAll) {
        available += blocksInAll - capacity;
        capacity = blocksInAll;
    }

    void overdraw(int wanted) {
        available -= wanted;
    }

    private void collect(long nowPs) {
        int arrived = 0;
        for (;
                arrived < count && Long.compareUnsigned(returning[2 * arrived] - nowPs - 1, LONGEST_RETURN_PS) >= 0;
                arrived++) {
            available += (int) returning[2 * arrived + 1];
        }
        count -= arrived;
        for (int i = 0; arrived > 0 && i < 2 * count; i++) {
            returning[i] = returning[i + 2 * arrived];
        }
    }

    /** Updates keep their order, and join when there are many, as on a real link. */
    void giveBack(int freed, long atPs) {
        int end = 2 * count;
        if (count > 0 && (count == IN_TRANSIT || atPs - returning[end - 2] <= 0)) {
            returning[end - 2] += Math.max(0, atPs - returning[end - 2]);
            returning[end - 1] += freed;
            return;
        }
        if (end == returning.length) {
            returning = Arrays.copyOf(returning, 2 * IN_TRANSIT);
        }
        returning[end] = atPs;
        returning[end + 1] = freed;
        count++;
    }

    boolean areReturning() {
        return count > 0;
    }

    long nextArrivalPs() {
        return returning[0];
    }

    /** The blocks that packets occupy. */
    int inUse(long nowPs) {
        collect(nowPs);
        return capacity - available;
    }
}
