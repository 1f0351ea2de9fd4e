package muslin.transport;

import java.util.ArrayDeque;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.wire.Psn;

/**
 * Limits the unconfirmed packets that all RC QPs together have on their way to one peer, or have asked of it. The limit
 * halves with each loss and grows back slowly. A QP takes room for a run of packets, the last of which earns an answer.
 */
final class SendWindow {
    private static final int LEAST_PACKETS = 16;
    private static final int MOST_PACKETS = 512;
    private static final int GROWTH_PACKETS = 4;

    /** After so long a silence the packets are in no buffer any more, though their QPs may wait for them for ever. */
    private static final long PATIENCE_PS = 100 * Engine.MILLISECOND;

    private final int mostPackets;
    private final ArrayDeque<Share> waiting = new ArrayDeque<>();
    private final Timer silence;
    private int limit;
    private int used;
    private int confirmedAtThisLimit;

    /** Counts the silences. What was taken before the last one has been written off. */
    private int epoch;

    SendWindow(Engine engine, int bufferPackets) {
        mostPackets = Math.clamp(bufferPackets, LEAST_PACKETS, MOST_PACKETS);
        limit = mostPackets;
        silence = new Timer(engine, this::writeOff);
    }

    /** A responder sends all that it is asked for at once, so a longer read is asked for in parts. */
    int readPartPackets() {
        return Math.max(LEAST_PACKETS, mostPackets / 4);
    }

    private boolean fits(int packets) {
        return used == 0 || used + packets <= limit;
    }

    private void grow(int confirmed) {
        confirmedAtThisLimit += confirmed;
        if (confirmedAtThisLimit >= limit) {
            confirmedAtThisLimit = 0;
            limit = Math.min(mostPackets, limit + GROWTH_PACKETS);
        }
    }

    private void writeOff() {
        epoch++;
        used = 0;
        serveWaiting();
    }

    private void serveWaiting() {
        boolean served = false;
        while (!waiting.isEmpty() && fits(waiting.element().wanted)) {
            Share share = waiting.remove();
            share.take(share.wanted);
            share.qp.schedule();
            served = true;
        }
        if (waiting.isEmpty()) {
            silence.stop();
        } else if (served || !silence.isRunning()) {
            silence.start(PATIENCE_PS);
        }
    }

    /** One requester's part: room for some packets from its first unconfirmed one on. */
    final class Share {
        private final QueuePair qp;
        private int firstPsn;
        private int packets;

        /** How many of the packets count in the window: the latest ones, if there has been a silence. */
        private int counted;

        private int countedInEpoch;
        private int wanted;

        Share(QueuePair qp, int psn) {
            this.qp = qp;
            firstPsn = psn;
        }

        /** Whether the packet may go. If not, the QP is scheduled once there is room for the run that it starts. */
        boolean admits(int psn, int runPackets) {
            if (Psn.distance(firstPsn, psn) < packets) {
                return true;
            }
            if (wanted == 0) {
                wanted = Psn.distance(firstPsn, psn) + runPackets - packets;
                if (waiting.isEmpty() && fits(wanted)) {
                    take(wanted);
                    return true;
                }
                waiting.add(this);
                serveWaiting();
            }
            return false;
        }

        private void take(int more) {
            counted = counted() + more;
            countedInEpoch = epoch;
            packets += more;
            used += more;
            wanted = 0;
        }

        private int counted() {
            return countedInEpoch == epoch ? counted : 0;
        }

        /** Everything before the PSN has arrived. */
        void confirm(int psn) {
            int confirmed = Math.clamp(Psn.distance(firstPsn, psn), 0, packets);
            grow(confirmed);
            keep(psn, packets - confirmed);
        }

        /** Nothing from the PSN on is expected to arrive. */
        void abandon(int psn) {
            if (wanted != 0) {
                wanted = 0;
                waiting.remove(this);
            }
            keep(psn, 0);
        }

        void noteLoss() {
            limit = Math.max(LEAST_PACKETS, limit / 2);
            confirmedAtThisLimit = 0;
        }

        private void keep(int psn, int rest) {
            firstPsn = psn;
            packets = rest;
            used -= Math.max(0, counted() - rest);
            counted = Math.min(counted, rest);
            serveWaiting();
        }
    }
}
