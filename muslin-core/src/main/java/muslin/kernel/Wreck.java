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
        var completionsOf = new LinkedHashMap<Ring, Ring>();
        for (Ring ring : rings.values()) {
            Ring completions = rings.get(ring.labelledCompletions());
            if (completions != null) {
                completionsOf.put(ring, completions);
            }
        }
        completionsOf.forEach(Wreck::finishHandover);
        completionsOf.forEach(Wreck::flush);
    }

    /** The fabric may have died between freeing a request's slot and completing it. That slot is not reused yet. */
    private static void finishHandover(Ring requests, Ring completions) {
        if (requests.consumerSerial() != 0 && requests.consumerSerial() == completions.producerSerial() + 1) {
            flushOne(requests, (requests.consumer() - 1) & requests.capacity(), completions);
        }
    }

    private static void flush(Ring requests, Ring completions) {
        int producer = requests.producer();
        for (int index = requests.consumer(); index != producer; index = requests.next(index)) {
            flushOne(requests, index, completions);
        }
    }

    private static void flushOne(Ring requests, int index, Ring completions) {
        byte[] id = new byte[ID.bytes()];
        requests.read(index, 0, id, 0, id.length);
        requests.publishConsumer(requests.next(index), 0);
        new CompletionRing(completions).addFlushed(ID.get(id, 0), requests.labelledQpn());
    }
}
