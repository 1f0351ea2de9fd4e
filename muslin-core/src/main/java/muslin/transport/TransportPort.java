package muslin.transport;

import muslin.engine.Counters;
import muslin.wire.Packet;
import muslin.wire.PortAddress;

/** What queue pairs need of the port that they send through. */
public interface TransportPort {
    /** The adapter's name, for the journal. */
    String place();

    PortAddress address();

    Counters<TransportCounter> counters();

    /** The QP may have packets: call its {@link QueuePair#pull} when there is room. Never pulls at once. */
    void schedule(QueuePair qp);

    /** Whether a send buffer is free for an acknowledgement that bypasses the QP's turn. */
    boolean hasSendBuffer();

    void sendAtOnce(Packet packet);

    /** Whether the packet being received has others before it in its batch. */
    boolean isInMidBatch();

    /** Call the QP's {@link QueuePair#endBatch} when this pass over the received packets ends. */
    void callAtEndOfBatch(QueuePair qp);
}
