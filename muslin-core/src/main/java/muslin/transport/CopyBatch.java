package muslin.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import muslin.wire.Mtu;
import org.jspecify.annotations.Nullable;

/**
 * Copies that are carried out together: one gather for each source memory, then one scatter for each target. So a
 * copy may not see what an earlier one writes; {@link Dma#settle} is for those that must. Once a batch is sealed, any
 * one thread may read and then write it.
 */
@SuppressWarnings("ReferenceEquality") // Memories and lists are identities.
public final class CopyBatch {
    /** Large enough to hide the cost of a call, small enough to stay in a core's own cache. */
    private static final int FULL_BYTES = 192 * 1024;

    private static final int PACKET_COPIES = 2 * Limits.SCATTER_ENTRIES + 2;
    private static final int MAX_COPIES = Ranges.CAPACITY / 2;
    private static final int BULK_COPIES = 16;
    private static final int CACHE_LINE = Window.CACHE_LINE;

    private static final int MAX_BYTES = FULL_BYTES + 2 * Mtu.MAX_CONNECTED_BYTES;

    /** Where a batch's bytes lie between reading and writing. Reusing one keeps them in the core's cache. */
    public static final class Bench {
        final MemorySegment staging = Arena.ofAuto().allocate(MAX_BYTES + MAX_COPIES * CACHE_LINE, 4096);
        final Copy[] ranged = new Copy[MAX_COPIES];
        final Ranges ranges = new Ranges();
        int staged;
    }

    private final Copy[] copies = new Copy[MAX_COPIES];
    private final List<Dma.Sequel> sequels = new ArrayList<>();
    private int size;
    private int bytes;

    /** The bytes that came in the packets themselves. */
    private byte[] held = new byte[Mtu.MAX_BYTES];

    private int heldBytes;

    CopyBatch() {
        for (int i = 0; i < MAX_COPIES; i++) {
            copies[i] = new Copy();
        }
    }

    public boolean isFull() {
        return bytes >= FULL_BYTES || size > MAX_COPIES - PACKET_COPIES;
    }

    /** Whether it is a few long copies, which leave the programs concerned little to do. */
    public boolean isBulk() {
        return size <= BULK_COPIES;
    }

    boolean onlyReports(int count) {
        return size == 0 && sequels.size() == count;
    }

    /** A copy across a window's edge would take the slow way whole, so only those with the same windows join. */
    Copy addCopy(
            Dma.Stream stream, ScatterList source, long from, HostMemory target, long to, int length, int windows) {
        Copy last = stream.last;
        if (last != null
                && !last.endsMessage
                && last.source == source
                && last.windows == windows
                && last.sourceAddress + last.length == from
                && last.targetAddress + last.length == to) {
            last.length += length;
            bytes += length;
            return last;
        }
        Copy copy = append(stream, source, target, to, length);
        copy.sourceMemory = source.memory();
        copy.sourceAddress = from;
        copy.windows = windows;
        return copy;
    }

    Copy addBytes(Dma.Stream stream, byte[] data, int at, HostMemory target, long to, int length) {
        Copy copy = stream.last;
        if (copy != null
                && !copy.endsMessage
                && copy.source == null
                && copy.stagedAt + copy.length == heldBytes
                && copy.target == target
                && copy.targetAddress + copy.length == to) {
            copy.length += length;
            bytes += length;
        } else {
            copy = append(stream, null, target, to, length);
            copy.stagedAt = heldBytes;
        }
        if (held.length < heldBytes + length) {
            held = Arrays.copyOf(held, MAX_BYTES);
        }
        System.arraycopy(data, at, held, heldBytes, length);
        heldBytes += length;
        return copy;
    }

    void addSequel(Dma.Sequel sequel) {
        sequels.add(sequel);
    }

    private Copy append(Dma.Stream stream, @Nullable ScatterList source, HostMemory target, long to, int length) {
        Copy copy = copies[size++];
        copy.stream = stream;
        copy.source = source;
        copy.target = target;
        copy.targetAddress = to;
        copy.length = length;
        copy.sequelsBefore = sequels.size();
        copy.awaitsRead = source != null;
        copy.failed = false;
        stream.last = copy;
        stream.waiting++;
        bytes += length;
        return copy;
    }

    void seal() {
        for (int i = 0; i < size; i++) {
            copies[i].stream.last = null;
        }
    }

    public void read(Bench bench) {
        if (heldBytes > 0) {
            MemorySegment.copy(held, 0, bench.staging, JAVA_BYTE, 0, heldBytes);
        }
        bench.staged = heldBytes;
        for (int i = 0; i < size; i++) {
            if (copies[i].awaitsRead) {
                gather(bench, copies[i].sourceMemory, i);
            }
        }
    }

    /** The bench must have read this batch last, and all earlier batches must have been written. */
    public void write(Bench bench) {
        for (int i = 0; i < size; i++) {
            Copy copy = copies[i];
            copy.stream.skipping |= copy.failed;
            copy.awaitsWrite = !copy.stream.skipping;
        }
        for (int i = 0; i < size; i++) {
            if (copies[i].awaitsWrite) {
                scatter(bench, copies[i].target, i);
            }
        }
    }

    private void gather(Bench bench, HostMemory memory, int first) {
        Ranges ranges = bench.ranges;
        ranges.clear();
        for (int i = first; i < size; i++) {
            Copy copy = copies[i];
            if (copy.awaitsRead && copy.sourceMemory == memory) {
                copy.awaitsRead = false;
                copy.stagedAt = (bench.staged + CACHE_LINE - 1) & -CACHE_LINE;
                bench.staged = copy.stagedAt + copy.length;
                bench.ranged[ranges.size()] = copy;
                ranges.add(copy.sourceAddress, copy.stagedAt, copy.length);
            }
        }
        for (int at = memory.move(ranges, 0, bench.staging, false); at < ranges.size(); ) {
            bench.ranged[at].failed = true;
            at = memory.move(ranges, at + 1, bench.staging, false);
        }
    }

    /** A target that is gone is skipped: a real adapter would write to pinned pages that nobody sees any more. */
    private void scatter(Bench bench, HostMemory memory, int first) {
        Ranges ranges = bench.ranges;
        ranges.clear();
        for (int i = first; i < size; i++) {
            Copy copy = copies[i];
            if (copy.awaitsWrite && copy.target == memory) {
                copy.awaitsWrite = false;
                int head = copy.endsMessage ? Window.beforeLastLine(copy.targetAddress, copy.length) : 0;
                if (head > 0) {
                    ranges.add(copy.targetAddress, copy.stagedAt, head);
                }
                ranges.add(copy.targetAddress + head, copy.stagedAt + head, copy.length - head);
            }
        }
        for (int at = 0; at < ranges.size(); ) {
            at = memory.move(ranges, at, bench.staging, true) + 1;
        }
    }

    void finish() {
        int due = sequels.size();
        int ran = 0;
        for (int i = 0; i < size; i++) {
            Copy copy = copies[i];
            copy.stream.waiting--;
            if (copy.failed && copy.source != null) {
                ran = runSequels(ran, copy.sequelsBefore);
                copy.source.unreadable = true;
                copy.stream.broken = true;
                copy.stream.sourceEnded = !copy.sourceMemory.isAlive();
            }
        }
        runSequels(ran, due);
        // A sequel that posts to a QP in Error queues a flush completion, which belongs to the next batch.
        if (sequels.size() > due) {
            sequels.subList(0, due).clear();
        } else {
            sequels.clear();
        }
        size = 0;
        bytes = 0;
        heldBytes = 0;
    }

    private int runSequels(int from, int to) {
        for (int i = from; i < to; i++) {
            sequels.get(i).afterCopies();
        }
        return to;
    }
}
