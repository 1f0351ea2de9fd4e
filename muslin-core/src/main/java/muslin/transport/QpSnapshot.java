package muslin.transport;

import muslin.engine.Cause;
import org.jspecify.annotations.Nullable;

/**
 * A QP at one moment. A PSN is null if the service or the state has none.
 *
 * @param nextPsn of the next packet to be sent
 * @param unackedPsn the first that the peer has not confirmed
 * @param sends posted and not complete
 * @param receives posted and not yet used, in the QP's own queue or its shared one
 * @param trouble why the QP is in Error or gets no further
 */
public record QpSnapshot(
        int qpn,
        String type,
        String state,
        int port,
        @Nullable Peer peer,
        @Nullable Integer nextPsn,
        @Nullable Integer unackedPsn,
        @Nullable Integer expectedPsn,
        int sends,
        int receives,
        @Nullable String trouble) {
    /** A connection's other end, and the path to it. */
    public record Peer(String address, int lid, int qpn, int sl, int mtu) {}

    /** Where a service stands in its two sequences. */
    record Psns(
            @Nullable Integer next,
            @Nullable Integer unacked,
            @Nullable Integer expected) {}

    public static QpSnapshot of(QueuePair qp) {
        QpAttributes attributes = qp.attributes;
        boolean connected = attributes.mtuCode != 0;
        boolean hasSent = qp.state().acceptsSends();
        Psns psns = qp.service().psns();
        Cause trouble =
                qp.state() == QpState.ERROR ? qp.errorCause() : qp.service().stall();
        return new QpSnapshot(
                qp.number(),
                qp.config().type().name(),
                qp.state().toString(),
                attributes.port,
                connected
                        ? new Peer(
                                qp.peerName(),
                                qp.addressing().shownLid(attributes.route.dlid()),
                                attributes.peerQpn,
                                attributes.route.sl(),
                                qp.mtuBytes())
                        : null,
                hasSent ? psns.next : null,
                hasSent ? psns.unacked : null,
                connected ? psns.expected : null,
                qp.sendQueue.outstanding(),
                qp.receiveQueue.posted(),
                trouble == null ? null : trouble.toString());
    }
}
