package muslin.adapter;

/**
 * How a port's receive header queues are laid out, and how fast its host empties them.
 *
 * @param entries of each ring
 * @param entryWords the size of an entry, in four-byte words
 * @param tailMode whether the data contexts find their end by the published tail, and not by the stamps
 * @param dataContexts among which QPs are spread. The control context comes on top
 * @param payloadBuffers how many of a ring's entries can have a payload at once
 * @param drops whether a full ring loses packets, instead of holding them back in the link's buffer
 * @param servicePs the host's time for one packet. With 0 it keeps up with the wire
 * @param bouncesOnOverflow whether the link is retrained if the port's own buffer has overflowed
 */
public record ReceiveSettings(
        int entries,
        int entryWords,
        boolean tailMode,
        int dataContexts,
        int payloadBuffers,
        boolean drops,
        long servicePs,
        boolean bouncesOnOverflow) {
    public static final ReceiveSettings DEFAULT = new ReceiveSettings(2048, 32, false, 1, 2048, false, 0, false);
    public static final int MAX_DATA_CONTEXTS = 16;

    public ReceiveSettings {
        require(
                entries >= 64 && entries <= 16352 && entries % 32 == 0,
                "entries must be a multiple of 32 from 64 to 16352");
        require(
                tailMode || entries % HeaderRing.STAMPS != 0,
                "in sequence mode, entries must not be a multiple of 13: an old entry would look new");
        require(entryWords == 2 || entryWords == 16 || entryWords == 32, "an entry has 2, 16 or 32 words");
        require(dataContexts >= 1 && dataContexts <= MAX_DATA_CONTEXTS, "a port has 1 to 16 data contexts");
        require(payloadBuffers >= 1, "a context needs a payload buffer");
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException(rule);
        }
    }
}
