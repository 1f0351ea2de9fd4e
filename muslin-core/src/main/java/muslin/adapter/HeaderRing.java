package muslin.adapter;

import static java.util.Objects.requireNonNull;

import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/**
 * One context's ring of entries, each a packet and its flag word. Entries are counted from the first ever written;
 * positions in the ring follow from that. Storage grows with the backlog, so that a host that keeps up needs next to none.
 */
final class HeaderRing {
    /** Stamps run from 1 to this. */
    static final int STAMPS = 13;

    private final int entries;
    private final int entryWords;
    /** A power of two, and so never a whole number of stamp cycles. */
    private long[] flags = new long[2];

    private @Nullable Packet[] packets = new Packet[2];
    private long written;
    private long read;
    private long handedBack;
    private int writeStamp = 1;
    private int readStamp = 1;

    HeaderRing(int entries, int entryWords) {
        this.entries = entries;
        this.entryWords = entryWords;
    }

    static int after(int stamp) {
        return stamp == STAMPS ? 1 : stamp + 1;
    }

    /** One entry stays free, or the tail would meet the head. */
    boolean isFull() {
        return written - handedBack == entries - 1;
    }

    /** The stamp that the next entry should bear. */
    int writeStamp() {
        return writeStamp;
    }

    void write(Packet packet, long flagWord) {
        // The slot after the last entry must be an old one, since its stamp marks the end.
        if (written - read == flags.length - 1) {
            grow();
        }
        flags[slot(written)] = flagWord;
        packets[slot(written++)] = packet;
        writeStamp = after(writeStamp);
    }

    private void grow() {
        long[] oldFlags = flags;
        @Nullable Packet[] oldPackets = packets;
        flags = new long[2 * flags.length];
        packets = new Packet[flags.length];
        for (long entry = read; entry < written; entry++) {
            flags[slot(entry)] = oldFlags[(int) entry & (oldFlags.length - 1)];
            packets[slot(entry)] = oldPackets[(int) entry & (oldFlags.length - 1)];
        }
    }

    private int slot(long entry) {
        return (int) entry & (flags.length - 1);
    }

    /** The adapter's write position. */
    long tail() {
        return written;
    }

    /** The reader's position. */
    long head() {
        return read;
    }

    /** How far the reader has told the adapter that it has come. */
    long publishedHead() {
        return handedBack;
    }

    int wordOffset(long entry) {
        return (int) (entry % entries) * entryWords;
    }

    /** The stamp that the reader expects of the entry at its head. */
    int readStamp() {
        return readStamp;
    }

    long flags(long entry) {
        return flags[slot(entry)];
    }

    Packet packet(long entry) {
        return requireNonNull(packets[slot(entry)]);
    }

    /** Moves the head and the expected stamp on, and gives up the packet that was there. */
    Packet take() {
        readStamp = after(readStamp);
        return packet(read++);
    }

    void handBack() {
        handedBack = read;
    }
}
