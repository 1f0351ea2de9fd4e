package muslin.fabric;

import muslin.wire.Packet;

/**
 * A lane's share of the buffer at the far end of its link, in 64-byte blocks. Returning credits are kept with their
 * arrival times and collected on demand, which saves an event for every packet.
 */
final class Credits {
    static final int BUFFER_BLOCKS = 512;
    private static final int IN_TRANSIT = 16;

    private static final long[] NO_TIMES = {};
    private static final int[] NO_BLOCKS = {};

    // Made when first needed, which for VL15 is never.
    private long[] arrivalPs = NO_TIMES;
    private int[] blocks = NO_BLOCKS;
    private int first;
    private int count;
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

    void overdraw(int wanted) {
        available -= wanted;
    }

    private void collect(long nowPs) {
        while (count > 0 && nowPs - arrivalPs[first] >= 0) {
            available += blocks[first];
            first = (first + 1) % IN_TRANSIT;
            count--;
        }
    }

    /** Updates keep their order, and join when there are many, as on a real link. */
    void giveBack(int freed, long atPs) {
        if (blocks.length == 0) {
            arrivalPs = new long[IN_TRANSIT];
            blocks = new int[IN_TRANSIT];
        }
        int last = (first + count - 1) & (IN_TRANSIT - 1);
        if (count > 0 && (count == IN_TRANSIT || atPs - arrivalPs[last] <= 0)) {
            blocks[last] += freed;
            arrivalPs[last] += Math.max(0, atPs - arrivalPs[last]);
        } else {
            int slot = (first + count++) % IN_TRANSIT;
            blocks[slot] = freed;
            arrivalPs[slot] = atPs;
        }
    }

    boolean areReturning() {
        return count > 0;
    }

    long nextArrivalPs() {
        return arrivalPs[first];
    }

    /** The blocks that packets occupy. */
    int inUse(long nowPs) {
        collect(nowPs);
        return BUFFER_BLOCKS - available;
    }
}
