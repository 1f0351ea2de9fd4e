package muslin.transport;

import java.util.ArrayDeque;
import muslin.engine.Counters;
import muslin.wire.Grh;
import muslin.wire.Packet;
import muslin.wire.PortAddress;

/** A port without a link: the test pulls its packets and ends its batches. */
final class FakePort implements TransportPort {
    boolean sendBufferFree = true;
    boolean inMidBatch;

    private final PortAddress address;
    private final Counters<TransportCounter> counters = TransportCounter.newCounters();
    private final ArrayDeque<Packet> ready = new ArrayDeque<>();
    private final ArrayDeque<QueuePair> turns = new ArrayDeque<>();
    private final ArrayDeque<QueuePair> afterBatch = new ArrayDeque<>();

    FakePort(int number, int lid) {
        address = new PortAddress(number, guidOf(lid));
        address.assign(Grh.LINK_LOCAL_PREFIX, lid, 0, 1);
    }

    static long guidOf(int lid) {
        return 0x1000L + lid;
    }

    /** Asks only QPs that have asked for a turn, so that a lost wake-up shows as silence. */
    Packet pull(long leavesUntilPs) {
        while (ready.isEmpty() && !turns.isEmpty()) {
            QueuePair qp = turns.element();
            Packet packet = qp.pull();
            turns.remove();
            if (packet != null) {
                turns.add(qp);
                qp.departing(packet, leavesUntilPs);
                return packet;
            }
            qp.awaitsTurn = false;
        }
        return ready.poll();
    }

    void endBatch() {
        while (!afterBatch.isEmpty()) {
            afterBatch.remove().endBatch();
        }
    }

    @Override
    public String place() {
        return "lid" + address.lid();
    }

    @Override
    public PortAddress address() {
        return address;
    }

    @Override
    public Counters<TransportCounter> counters() {
        return counters;
    }

    @Override
    public void schedule(QueuePair qp) {
        qp.awaitsTurn = true;
        turns.add(qp);
    }

    @Override
    public boolean hasSendBuffer() {
        return sendBufferFree;
    }

    @Override
    public void sendAtOnce(Packet packet) {
        ready.add(packet);
    }

    @Override
    public void callAtEndOfBatch(QueuePair qp) {
        afterBatch.add(qp);
    }

    @Override
    public boolean isInMidBatch() {
        return inMidBatch;
    }
}
