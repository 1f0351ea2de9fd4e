package muslin.transport;

import muslin.engine.Journal;
import muslin.wire.Opcode;
import muslin.wire.Opcode.Kind;
import muslin.wire.Packet;
import muslin.wire.Psn;
import org.jspecify.annotations.Nullable;

/** Unreliable Connection: sends and writes with no replies. A message that misses a packet is dropped. */
final class UcService implements Service {
    private final QueuePair qp;
    private final MessageAssembler assembler;
    private @Nullable SendRequest current;
    private int sentPackets;
    private int nextPsn;
    private int expectedPsn;

    UcService(QueuePair qp) {
        this.qp = qp;
        assembler = new MessageAssembler(qp);
    }

    @Override
    public void configure(int mask) {
        nextPsn = QpAttributes.has(mask, QpAttributes.SEND_PSN) ? qp.attributes.sendPsn : nextPsn;
    }

    @Override
    public boolean isSending() {
        return current != null;
    }

    @Override
    public @Nullable Packet pull() {
        for (SendRequest request = next(); request != null; request = next()) {
            if (request.status == Status.SUCCESS && request.operation.isLocal()) {
                qp.transport.keys().execute(request);
            }
            Packet packet = request.status == Status.SUCCESS && !request.operation.isLocal()
                    ? qp.withOwnPayload(request.segment(sentPackets++, nextPsn), request)
                    : null;
            if (packet == null || packet.opcode().endsMessage()) {
                current = null;
                qp.finishUnreliably(request);
            }
            if (packet != null) {
                nextPsn = Psn.add(nextPsn, 1);
                return packet;
            }
        }
        return null;
    }

    private @Nullable SendRequest next() {
        if (current == null && qp.state() == QpState.READY_TO_SEND) {
            current = qp.sendQueue.fetch();
            sentPackets = 0;
            if (current != null) {
                current.measure(Limits.MESSAGE_BYTES);
                Operation operation = current.operation;
                if (operation.fetches() || operation == Operation.UNKNOWN || operation == Operation.SEND_INVALIDATE) {
                    current.refuseOperation();
                }
            }
        }
        return current;
    }

    @Override
    public QpSnapshot.Psns psns() {
        return new QpSnapshot.Psns(nextPsn, null, expectedPsn);
    }

    @Override
    public void stopRequests() {
        current = null;
    }

    @Override
    public void receive(Packet packet) {
        Opcode opcode = packet.opcode();
        if (packet.psn() != expectedPsn || opcode.startsMessage()) {
            assembler.abandon();
        }
        expectedPsn = Psn.add(packet.psn(), 1);
        boolean fits = (opcode.kind() == Kind.SEND || opcode.kind() == Kind.WRITE) && assembler.isInSequence(opcode);
        Verdict verdict = fits ? assembler.take(packet, opcode) : MessageAssembler.outOfSequence(opcode);
        if (verdict.outcome() == Verdict.Outcome.RECEIVE_TOO_SHORT
                || verdict.outcome() == Verdict.Outcome.RECEIVE_UNUSABLE) {
            assembler.failReceive(verdict);
            qp.fail(verdict.cause());
        } else if (!verdict.accepts()) {
            assembler.abandon();
            qp.count(TransportCounter.PKT_DROPS);
            // The rest of a broken message says nothing new.
            qp.journal.setback(fits ? Journal.Kind.DROP : Journal.Kind.ROUTINE_DROP, packet, verdict.cause());
        }
    }
}
