package muslin.kernel;

import muslin.abi.Rxe;
import muslin.abi.Slot;
import muslin.transport.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** Reads the rxe provider's receive requests. */
final class ReceiveRing extends PostingRing<ReceiveRequest> {
    private static final Slot ID = Rxe.RECEIVE.slot("wr_id");
    private static final Slot ENTRIES = Rxe.RECEIVE.slot("dma.num_sge");

    ReceiveRing(Ring ring, @Nullable CqObject completions, int maxEntries) {
        super(ring, completions, Rxe.RECEIVE.bytes(), maxEntries);
    }

    static int slotBytes(int maxEntries) {
        return Rxe.RECEIVE.bytes() + maxEntries * Rxe.SCATTER_ENTRY.bytes();
    }

    @Override
    void parse(ReceiveRequest into) {
        into.id = ID.get(copy, 0);
        addEntries(into, ENTRIES.get(copy, 0));
    }
}
