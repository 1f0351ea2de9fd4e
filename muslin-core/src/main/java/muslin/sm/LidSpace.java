package muslin.sm;

import java.util.BitSet;
import muslin.wire.Lrh;

/** The unicast LIDs, given out in aligned blocks of 2^LMC. */
public final class LidSpace {
    private final BitSet taken = new BitSet();
    private int next = 1;

    /** False, and nothing is taken, unless the block is unicast, aligned and free. */
    public boolean take(int lid, int lmc) {
        int end = lid + (1 << lmc);
        boolean free = lid > 0
                && end - 1 <= Lrh.LAST_UNICAST_LID
                && lid % (1 << lmc) == 0
                && taken.get(lid, end).isEmpty();
        if (free) {
            taken.set(lid, end);
        }
        return free;
    }

    /** The first free block after the last one given out, or else before it. 0 if there is none. */
    int takeFresh(int lmc) {
        int span = 1 << lmc;
        int blocks = (Lrh.LAST_UNICAST_LID + 1) / span;
        for (int i = 0, first = Math.ceilDiv(next, span); i < blocks; i++) {
            int lid = (first + i) % blocks * span;
            if (take(lid, lmc)) {
                next = lid + span;
                return lid;
            }
        }
        return 0;
    }

    int top() {
        return Math.max(0, taken.length() - 1);
    }
}
