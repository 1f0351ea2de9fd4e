package muslin.fabric;

import java.util.Arrays;
import java.util.stream.IntStream;
import muslin.wire.Lrh;

/** How a port divides the buffer at the far end of its link: a part for each lane, and a pool. All is in blocks of 64 bytes. */
public final class BufferShares {
    /** Room for the longest MAD. */
    public static final int MANAGEMENT_BLOCKS = 34;

    public static final int TOTAL_BLOCKS = Port.DATA_LANES * Credits.BUFFER_BLOCKS + MANAGEMENT_BLOCKS;

    private final Port port;
    private final int[] dedicated = new int[Port.LANES];
    private final int[] sharedLimits = new int[Port.LANES];
    private int pool;

    BufferShares(Port port) {
        this.port = port;
        Arrays.fill(dedicated, 0, Port.DATA_LANES, Credits.BUFFER_BLOCKS);
        dedicated[Lrh.MANAGEMENT_VL] = MANAGEMENT_BLOCKS;
    }

    public int dedicated(int vl) {
        return dedicated[vl];
    }

    /** How much of the pool the lane may use. */
    public int sharedLimit(int vl) {
        return sharedLimits[vl];
    }

    public int pool() {
        return pool;
    }

    /** The arrays have an entry for each lane. False, and nothing changes, if the buffer is too small for the parts. */
    public boolean set(int[] parts, int[] limits, int poolBlocks) {
        if (IntStream.of(parts).sum() + poolBlocks > TOTAL_BLOCKS) {
            return false;
        }
        System.arraycopy(parts, 0, dedicated, 0, Port.LANES);
        System.arraycopy(limits, 0, sharedLimits, 0, Port.LANES);
        pool = poolBlocks;
        port.resizeLanes();
        return true;
    }

    /** The most that the lane can have in use. */
    int capacity(int vl) {
        return dedicated[vl] + Math.min(sharedLimits[vl], pool);
    }

    /** Whether the other lanes leave enough of the pool for the packet. */
    boolean hasRoom(Lane lane, int blocks, long nowPs) {
        int borrowed = lane.credits.inUse(nowPs) + blocks - dedicated[lane.vl];
        if (borrowed <= 0) {
            return true;
        }
        for (int vl = 0; vl < Port.DATA_LANES; vl++) {
            Lane other = vl == lane.vl ? null : port.usedLane(vl);
            borrowed += other == null ? 0 : Math.max(0, other.credits.inUse(nowPs) - dedicated[vl]);
        }
        return borrowed <= pool;
    }
}
