package muslin.transport;

import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.wire.Flow;
import muslin.wire.Packet;
import muslin.wire.PortAddress;
import org.jspecify.annotations.Nullable;

/** Puts what happens to one QP into the journal, and finds there what became of its packets. */
final class QpJournal {
    private final QueuePair qp;
    private final Journal journal;

    QpJournal(QueuePair qp) {
        this.qp = qp;
        journal = qp.transport.engine.journal();
    }

    void add(Journal.Kind kind, Cause cause) {
        journal.add(kind, qp.port().place(), qp.number(), cause);
    }

    void setback(Journal.Kind kind, Packet packet, Cause cause) {
        journal.addSetback(kind, qp.port().place(), packet.flow(), cause);
    }

    /** RC sends a lost packet again, so that a drop matters only if a time-out comes of it. */
    void dropped(Packet packet, Cause cause) {
        setback(qp.config().type() == QpType.RC ? Journal.Kind.ROUTINE_DROP : Journal.Kind.DROP, packet, cause);
    }

    /** A gap is worth showing only if what made it is. */
    void gap(Packet packet, int expectedPsn) {
        Journal.Entry loss = journal.setback(packet.flow(), Engine.SECOND);
        add(
                loss == null || loss.kind().routine ? Journal.Kind.ROUTINE_NAK : Journal.Kind.NAK,
                Cause.of("PSN %#x came where %#x was due, so the sender must go back", packet.psn(), expectedPsn));
    }

    void failed(WorkRequest request) {
        boolean askedFor = request.status == Status.WR_FLUSH_ERR && qp.errorCause() == null;
        add(
                askedFor ? Journal.Kind.ROUTINE_FLUSH : Journal.Kind.FAILED_COMPLETION,
                Cause.of(
                        "%s with wr_id %#x ended with IBV_WC_%s (%d): %s",
                        request.label(), request.id, request.status, request.status.code(), request.failure()));
    }

    /** The latest setback of the QP's requests or of their answers, since the oldest request began. */
    @Nullable
    Cause evidence(SendRequest oldest) {
        QpAttributes attributes = qp.attributes;
        PortAddress own = qp.port().address();
        int lid = own.lid() | own.pathBits(attributes.route.pathBits());
        long agePs = qp.transport.engine.nowPs() - oldest.startedPs;
        Journal.Entry out = journal.setback(Flow.of(lid, attributes.route.dlid(), attributes.peerQpn), agePs);
        Journal.Entry back = journal.setback(Flow.of(attributes.route.dlid(), lid, qp.number()), agePs);
        if (back != null && (out == null || back.lastNs() > out.lastNs())) {
            return Cause.of("the answer was dropped at %s: %s", back.place(), back.cause());
        }
        if (out == null) {
            return null;
        }
        boolean refused = out.kind() == Journal.Kind.NAK || out.kind() == Journal.Kind.ROUTINE_NAK;
        return Cause.of(refused ? "%s refused it: %s" : "it got as far as %s: %s", out.place(), out.cause());
    }
}
