package muslin.kernel;

import muslin.abi.Rxe;
import muslin.abi.Slot;
import muslin.engine.Cause;
import muslin.transport.RequestRing;
import muslin.transport.Status;
import muslin.transport.WorkRequest;
import org.jspecify.annotations.Nullable;

/** A ring that the program posts requests to. A slot stays taken until its request has completed. */
abstract class PostingRing<R extends WorkRequest> implements RequestRing<R> {
    private static final int ENTRY_BYTES = Rxe.SCATTER_ENTRY.bytes();
    private static final Slot ADDRESS = Rxe.SCATTER_ENTRY.slot("addr");
    private static final Slot LENGTH = Rxe.SCATTER_ENTRY.slot("length");
    private static final Slot KEY = Rxe.SCATTER_ENTRY.slot("lkey");

    /** The fixed part of the request being fetched, and then its scatter entries. */
    final byte[] copy;

    private final Ring ring;
    /** Null for a shared receive queue. */
    private final @Nullable CqObject completions;

    private final int fixedBytes;
    private final int maxEntries;
    private int fetched;
    private int known;
    private int released;

    PostingRing(Ring ring, @Nullable CqObject completions, int fixedBytes, int maxEntries) {
        this.completions = completions;
        this.ring = ring;
        this.fixedBytes = fixedBytes;
        this.maxEntries = maxEntries;
        copy = new byte[fixedBytes + maxEntries * ENTRY_BYTES];
    }

    abstract void parse(R into);

    @Override
    public final int waiting() {
        int room = ring.capacity() - ring.distance(released, fetched);
        return Math.min(room, ring.distance(fetched, ring.producer()));
    }

    /** The program's index is in the other core's cache, so it is read only when the known requests are used up. */
    @Override
    public final boolean hasWaiting() {
        if (known == 0) {
            known = waiting();
        }
        return known > 0;
    }

    @Override
    public final void fetch(R into) {
        ring.read(fetched, 0, copy, 0, fixedBytes + Math.min(1, maxEntries) * ENTRY_BYTES);
        parse(into);
        fetched = ring.next(fetched);
        known = Math.max(0, known - 1);
    }

    final void addEntries(R into, long count) {
        if (count > maxEntries) {
            into.refuse(
                    Status.LOC_QP_OP_ERR,
                    Cause.of("it has %d scatter entries, and its queue takes %d", count, maxEntries));
            return;
        }
        if (count > 1) {
            ring.read(fetched, fixedBytes, copy, fixedBytes, (int) count * ENTRY_BYTES);
        }
        for (int at = fixedBytes; at < fixedBytes + count * ENTRY_BYTES; at += ENTRY_BYTES) {
            into.addEntry(ADDRESS.get(copy, at), LENGTH.get(copy, at), KEY.getInt(copy, at));
        }
    }

    final void readInline(byte[] into, int bytes) {
        ring.read(fetched, fixedBytes, into, 0, bytes);
    }

    @Override
    public final void release() {
        released = ring.next(released);
        ring.publishConsumer(released, 0);
    }

    @Override
    public final void releaseToComplete() {
        released = ring.next(released);
        ring.publishConsumer(released, completions == null ? 0 : completions.ring.nextSerial());
    }

    @Override
    public final void clear() {
        fetched = ring.producer();
        released = fetched;
        known = 0;
        ring.publishConsumer(released, 0);
    }
}
