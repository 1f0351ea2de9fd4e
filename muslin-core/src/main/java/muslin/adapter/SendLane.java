package muslin.adapter;

import java.util.ArrayDeque;
import muslin.transport.QueuePair;
import muslin.wire.PacketQueue;
import org.jspecify.annotations.Nullable;

/** What one lane of an adapter's port has to send: finished packets first, then the QPs in turn. */
final class SendLane {
    /** A QP keeps its turn for this many packets, which lets their copies join up at the receiver. */
    static final int BURST_PACKETS = 16;

    final PacketQueue ready = new PacketQueue();
    final ArrayDeque<QueuePair> turns = new ArrayDeque<>(2);
    int burstLeft = BURST_PACKETS;

    /** Null if the packet last pulled was a finished one. */
    @Nullable
    QueuePair pulledFrom;

    void add(QueuePair qp) {
        qp.awaitsTurn = true;
        turns.add(qp);
    }

    void endTurn() {
        turns.remove().awaitsTurn = false;
        burstLeft = BURST_PACKETS;
    }
}
