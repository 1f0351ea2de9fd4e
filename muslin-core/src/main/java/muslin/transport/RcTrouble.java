package muslin.transport;

import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.text.Times;
import org.jspecify.annotations.Nullable;

/** Says why an RC requester gets no further. */
final class RcTrouble {
    /** A wait this long is no longer a race that a correct program wins by retrying. */
    private static final long STALL_PS = 100 * Engine.MILLISECOND;

    private final QueuePair qp;
    private int firstPsn;
    private long progressPs;
    /** The peer has asked for a PSN that this QP never sent. */
    private @Nullable Cause disagreement;

    RcTrouble(QueuePair qp) {
        this.qp = qp;
    }

    void startAt(int psn) {
        firstPsn = psn;
        progressed();
    }

    void progressed() {
        disagreement = null;
        progressPs = qp.transport.engine.nowPs();
    }

    void peerExpects(int psn) {
        disagreement = psn == firstPsn
                ? null
                : Cause.of(
                        "the two sides disagree on the PSN: this QP began at sq_psn %#x, and the peer waits for %#x (its rq_psn)",
                        firstPsn, psn);
    }

    private @Nullable Cause evidence(SendRequest oldest) {
        return disagreement != null ? disagreement : qp.journal.evidence(oldest);
    }

    private Cause evidenceOrSilence(SendRequest oldest) {
        Cause evidence = evidence(oldest);
        if (evidence == null && qp.realPeers() != null) {
            return Cause.of(
                    "it left this machine, so the network lost it or the answer, or the peer is gone or took it for no QP's");
        }
        return evidence != null
                ? evidence
                : Cause.of(
                        "no packet is known to be lost, so the path is slower than timeout %d allows (%s), or is blocked",
                        qp.attributes.timeout, new Times.Span((double) qp.ackTimeoutPs()));
    }

    void timedOut(SendRequest oldest) {
        qp.journal.add(
                Journal.Kind.TIMEOUT,
                Cause.of(
                        "no answer from %s QP %#x in %s; %s",
                        qp.peerName(),
                        qp.attributes.peerQpn,
                        new Times.Span((double) qp.ackTimeoutPs()),
                        evidenceOrSilence(oldest)));
    }

    /** Why the request ends with a status that the peer, or its silence, has brought about. */
    Cause of(SendRequest oldest, Status status) {
        QpAttributes attributes = qp.attributes;
        Cause evidence = status != Status.RETRY_EXC_ERR && qp.realPeers() != null
                ? refusalByRealPeer(status)
                : evidenceOrSilence(oldest);
        if (status == Status.RETRY_EXC_ERR) {
            return Cause.of(
                    "%s QP %#x did not answer in %s, with retry_cnt %d; %s",
                    qp.peerName(), attributes.peerQpn, age(oldest), attributes.retryCount, evidence);
        }
        if (status == Status.RNR_RETRY_EXC_ERR) {
            return Cause.of("%s, and rnr_retry %d ran out", evidence, attributes.rnrRetry);
        }
        boolean ownKey = status == Status.REM_ACCESS_ERR
                && qp.transport.keys().local(oldest.remoteKey) != null
                && !qp.port().address().owns(attributes.route.dlid());
        return ownKey
                ? Cause.of("%s; this host has a region with that key, so it may be the local one", evidence)
                : evidence;
    }

    /** A NAK says no more than its code. */
    private Cause refusalByRealPeer(Status status) {
        return Cause.of(
                status == Status.RNR_RETRY_EXC_ERR
                        ? "%s had no receive posted"
                        : "%s refused it; if that is Muslin, 'muslin why' there has the reason",
                qp.peerName());
    }

    /** Null if the QP is idle or on its way. */
    @Nullable
    Cause stall() {
        SendRequest oldest = qp.sendQueue.oldest();
        if (oldest == null || age(oldest).ps() < STALL_PS) {
            return null;
        }
        Cause reason = oldest.started
                ? evidence(oldest)
                : qp.state() == QpState.SEND_QUEUE_DRAINED
                        ? Cause.of("the QP is in SQD, where it starts nothing new")
                        : null;
        if (reason != null && qp.attributes.timeout == 0) {
            reason = Cause.of("%s; with timeout 0 a lost packet is never sent again", reason);
        }
        return reason == null
                ? null
                : Cause.of("%s with wr_id %#x has waited %s; %s", oldest.label(), oldest.id, age(oldest), reason);
    }

    /** For how long the request has got no further. */
    private Times.Span age(SendRequest request) {
        long nowPs = qp.transport.engine.nowPs();
        // The last progress may be so long ago that the difference has wrapped.
        long idlePs = nowPs - progressPs;
        return new Times.Span((double) Math.min(nowPs - request.startedPs, idlePs < 0 ? Engine.NEVER : idlePs));
    }
}
