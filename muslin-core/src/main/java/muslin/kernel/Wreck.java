package muslin.kernel;

import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import muslin.abi.Rxe;
import muslin.abi.Slot;

/** Ends the waiting of programs whose fabric is gone, from nothing but the memory that they share with it. */
public final class Wreck {
    /** Both kinds of request start with their id. */
    private static final Slot ID = Rxe.RECEIVE.slot("wr_id");

    private Wreck() {}

    /** Completes every outstanding request of a context's QPs with the flush status. */
    public static void flush(MemorySegment area) {
        var rings = new LinkedHashMap<Integer, Ring>();
        long end = RingSpace.usedBytes(area);
        for (long offset = Ring.PAGE_BYTES; offset < end; ) {
            Ring ring = Ring.find(area, offset);
            if (ring != null) {
                rings.put(ring.id, ring);
            }
            offset += ring == null ? Ring.PAGE_BYTES : ring.bytes();
        }
        for (Ring ring : rings.values()) {
            Ring completions = rings.get(ring.labelledCompletions());
            if (completions != null) {
                flush(ring, new CompletionRing(completions));
            }
        }
    }

    private static void flush(Ring requests, CompletionRing completions) {
        byte[] id = new byte[ID.bytes()];
        int producer = requests.producer();
        for (int index = requests.consumer(); index != producer; index = requests.next(index)) {
            requests.read(index, 0, id, 0, id.length);
            requests.publishConsumer(requests.next(index));
            completions.addFlushed(ID.get(id, 0), requests.labelledQpn());
        }
    }
}
