package muslin.wire;

import java.util.Arrays;

/** The partitions that a port belongs to, or that a switch's port lets through. It starts with the default one. */
public final class PkeyTable {
    public static final int ENTRIES = 32;

    private static final int[] DEFAULT = {Pkey.DEFAULT};

    /** Up to the last entry that is in use. */
    private int[] keys = DEFAULT;

    public int get(int index) {
        return index < keys.length ? keys[index] : 0;
    }

    /** Replaces all entries. False, and nothing changes, if there are too many or one is no key. */
    public boolean set(int... entries) {
        int used = 0;
        for (int i = 0; i < entries.length; i++) {
            if (entries[i] >>> 16 != 0 || i == ENTRIES) {
                return false;
            }
            used = entries[i] == 0 ? used : i + 1;
        }
        keys = Arrays.equals(keys, 0, keys.length, entries, 0, used) ? keys : Arrays.copyOf(entries, used);
        return true;
    }

    int[] entries() {
        return keys.clone();
    }

    /** The entry that accepts a packet with the key, or -1. The key itself goes before the first other match. */
    public int indexOf(int pkey) {
        int found = -1;
        for (int index = 0; index < keys.length; index++) {
            if (Pkey.matches(keys[index], pkey)) {
                if (keys[index] == pkey) {
                    return index;
                }
                found = found < 0 ? index : found;
            }
        }
        return found;
    }

    /** Whether the table's owner may send with the key. A limited member cannot pass for a full one. */
    public boolean entitlesTo(int pkey) {
        for (int key : keys) {
            if ((pkey & Pkey.PARTITION) != 0 && (key == pkey || key == (pkey | Pkey.FULL_MEMBER))) {
                return true;
            }
        }
        return false;
    }
}
