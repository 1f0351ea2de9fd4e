package muslin.fabric;

import java.util.Arrays;
import java.util.BitSet;
import muslin.wire.Lrh;
import org.jspecify.annotations.Nullable;

/** The ports of a switch that each multicast LID leads to. */
public final class MulticastTable {
    public static final int FIRST_LID = Lrh.LAST_UNICAST_LID + 1;
    public static final int CAPACITY = Lrh.PERMISSIVE_LID - FIRST_LID;

    private final int portCount;
    private int[] @Nullable [] entries = {};
    private int topLid;

    MulticastTable(int portCount) {
        this.portCount = portCount;
    }

    public BitSet ports(int lid) {
        var ports = new BitSet();
        int[] members = entry(lid);
        for (int i = 0; members != null && i < members.length; i++) {
            ports.set(members[i]);
        }
        return ports;
    }

    /** False, and nothing changes, if the LID is not a multicast one or a port does not exist. */
    public boolean setPorts(int lid, BitSet ports) {
        int index = lid - FIRST_LID;
        if (index < 0 || index >= CAPACITY || ports.length() > portCount + 1) {
            return false;
        }
        if (index >= entries.length && !ports.isEmpty()) {
            entries = Arrays.copyOf(entries, Math.min(CAPACITY, 2 * index + 1));
        }
        if (index < entries.length) {
            entries[index] = ports.isEmpty() ? null : ports.stream().toArray();
        }
        return true;
    }

    /** A bit for each of so many ports, up to 64. */
    public long mask(int lid, int firstPort, int count) {
        long[] words = ports(lid).get(firstPort, firstPort + count).toLongArray();
        return words.length == 0 ? 0 : words[0];
    }

    /** The bits of ports that do not exist are ignored. */
    public void setMask(int lid, int firstPort, int count, long mask) {
        BitSet members = ports(lid);
        for (int bit = 0; bit < count && firstPort + bit <= portCount; bit++) {
            members.set(firstPort + bit, (mask >> bit & 1) != 0);
        }
        setPorts(lid, members);
    }

    /** The entries above it are not used. 0 sets no limit, and the last unicast LID leaves no entry in use. */
    public int topLid() {
        return topLid;
    }

    /** False, and nothing changes, for any other LID than those and the multicast ones. */
    public boolean setTopLid(int lid) {
        boolean valid = lid == 0 || (lid >= Lrh.LAST_UNICAST_LID && lid < Lrh.PERMISSIVE_LID);
        topLid = valid ? lid : topLid;
        return valid;
    }

    /** Null if the LID leads nowhere. */
    int @Nullable [] route(int lid) {
        return topLid != 0 && lid > topLid ? null : entry(lid);
    }

    private int @Nullable [] entry(int lid) {
        return lid - FIRST_LID < entries.length ? entries[lid - FIRST_LID] : null;
    }
}
