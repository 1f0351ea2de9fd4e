package muslin.transport;

import muslin.engine.Cause;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/** Reliable Connection: joins the machines of the two directions. Responses go out before the QP's own requests. */
final class RcService implements Service {
    private final QueuePair qp;
    private final RcRequester requester;
    private final RcCompleter completer;
    private final RcReplies replies;
    private final RcResponder responder;

    RcService(QueuePair qp) {
        this.qp = qp;
        requester = new RcRequester(qp);
        completer = new RcCompleter(qp, requester);
        replies = new RcReplies(qp);
        responder = new RcResponder(qp, replies);
    }

    @Override
    public void configure(int mask) {
        if (QpAttributes.has(mask, QpAttributes.RECEIVE_PSN)) {
            responder.expect(qp.attributes.receivePsn);
        }
        if (QpAttributes.has(mask, QpAttributes.SEND_PSN)) {
            requester.startAt(qp.attributes.sendPsn);
            completer.startAt(qp.attributes.sendPsn);
        }
    }

    @Override
    public @Nullable Packet pull() {
        Packet reply = replies.pull();
        return reply != null || !qp.state().sends() || completer.holdsRequests() ? reply : requester.pull();
    }

    @Override
    public void departing(Packet packet, long untilPs) {
        if (packet.opcode().isResponse()) {
            replies.departing(untilPs);
        } else if (qp.state().sends()) {
            completer.departing(packet, untilPs);
        }
    }

    @Override
    public void receive(Packet packet) {
        if (!packet.opcode().isResponse()) {

            responder.receive(packet);
        } else if (qp.state().sends()) {
            completer.receive(packet);
        }
    }

    @Override
    public void receiveHeader(Packet packet) {
        if (!packet.opcode().isResponse()) {
            responder.receiveHeader(packet);
        }
    }

    @Override
    public void endBatch() {
        responder.endBatch();
        completer.endBatch();
    }

    @Override
    public boolean isSending() {
        SendRequest oldest = qp.sendQueue.oldest();
        return oldest != null && oldest.started;
    }

    @Override
    public QpSnapshot.Psns psns() {
        return new QpSnapshot.Psns(requester.nextPsn(), completer.unackedPsn(), responder.expectedPsn());
    }

    @Override
    public @Nullable Cause stall() {
        return completer.trouble.stall();
    }

    @Override
    public void stopRequests() {
        requester.stop();
        completer.stop();
        if (!responder.hasRefusedFatally()) {
            replies.discard();
        }
    }

    @Override
    public void close() {
        requester.stop();
        completer.stop();
        replies.discard();
    }
}
