package muslin.adapter;

import java.util.List;

/**
 * A receive context at one moment. Positions are word offsets.
 *
 * @param control what the adapter does when the ring is full
 * @param head as far as the adapter knows
 * @param softwareHead the next entry to be handled
 * @param overflows packets lost because the ring was full
 * @param skipped entries with a wrong stamp
 * @param fullBatches batches that ended at their limit
 * @param first the sound ones among the first five that wait
 */
public record ContextDump(
        int context,
        int entries,
        int entryWords,
        String mode,
        String control,
        String status,
        int head,
        int tail,
        int softwareHead,
        int waiting,
        long overflows,
        long skipped,
        long fullBatches,
        List<Entry> first) {
    /** A packet that waits. */
    public record Entry(int offset, int opcode, int qpn, int psn) {}
}
