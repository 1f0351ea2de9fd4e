package muslin.transport;

import muslin.engine.Cause;
import muslin.engine.Journal;
import muslin.wire.Aeth;
import muslin.wire.AtomicEth;
import muslin.wire.Bth;
import muslin.wire.Opcode;
import muslin.wire.Opcode.Kind;
import muslin.wire.Packet;
import muslin.wire.Psn;
import muslin.wire.Reth;

/** Checks and carries out the peer's requests. Each check gives a verdict, and one place acts on it. */
final class RcResponder {

    private static final int MERGED_ACKS = 16;

    private final QueuePair qp;
    private final ReceiveQueue receives;
    private final RcReplies replies;
    private final MessageAssembler assembler;
    private final ScatterList remoteRange;
    private final byte[] word = new byte[Long.BYTES];

    private int expectedPsn;

    /** A NAK has been earned, and no packet has been accepted or answered since. */
    private boolean nakStands;

    private int nakAfterBatch;
    /** How many ACKs have been put off, and the PSN of the last. */
    private int deferredAcks;

    private int deferredPsn;
    private boolean refusedFatally;
    private boolean hasAccepted;

    RcResponder(QueuePair qp, RcReplies replies) {
        this.qp = qp;
        this.replies = replies;
        receives = qp.receiveQueue;
        assembler = new MessageAssembler(qp);
        remoteRange = new ScatterList(qp.domain);
    }

    void expect(int psn) {
        expectedPsn = psn;
    }

    int expectedPsn() {
        return expectedPsn;
    }

    boolean hasRefusedFatally() {
        return refusedFatally;
    }

    void receive(Packet packet) {
        if (Bth.FECN.isSet(packet.headers, packet.bthAt())) {
            replies.reportCongestion();
        }
        int ahead = Psn.distance(expectedPsn, packet.psn());
        if (ahead == 0) {
            act(packet, execute(packet, packet.opcode()));
        } else if (ahead < 0) {
            qp.count(TransportCounter.RC_DUPREQ);
            explainDuplicate(packet);
            if (replies.answerDuplicate(packet, expectedPsn)) {
                withdrawNak();
            }
        } else {
            reportGap(packet);
        }
    }

    void receiveHeader(Packet packet) {
        if (Psn.distance(expectedPsn, packet.psn()) >= 0) {
            reportGap(packet);
        }
    }

    private void reportGap(Packet packet) {
        if (!nakStands) {
            qp.count(TransportCounter.RC_SEQNAK);
            qp.journal.gap(packet, expectedPsn);
            nakAtEndOfBatch(Aeth.NAK_SEQUENCE);
        }
    }

    /** A duplicate is normal after a loss, but two mistakes also show as nothing else. */
    private void explainDuplicate(Packet packet) {
        if (!hasAccepted) {
            qp.journal.setback(
                    Journal.Kind.DROP,
                    packet,
                    Cause.of(
                            "the two sides disagree on the PSN: QP %#x began at rq_psn %#x, and takes PSN %#x for an old duplicate",
                            qp.number(), expectedPsn, packet.psn()));
        } else if (packet.sourceQpn != 0 && packet.sourceQpn != qp.attributes.peerQpn) {
            qp.journal.dropped(
                    packet,
                    Cause.of(
                            "QP %#x answers to its dest_qp_num %#x, and the sender is QP %#x",
                            qp.number(), qp.attributes.peerQpn, packet.sourceQpn));
        }
    }

    private void act(Packet packet, Verdict verdict) {
        switch (verdict.outcome()) {
            case ACCEPT -> {
                hasAccepted = true;
                withdrawNak();
                if (packet.opcode().kind() == Kind.SEND || packet.opcode().kind() == Kind.WRITE) {
                    expectedPsn = Psn.add(expectedPsn, 1);
                    if (packet.opcode().endsMessage()) {
                        replies.countMessage(packet.psn());
                    }
                    acknowledge(packet);
                }
            }
            case DROP -> {
                qp.count(TransportCounter.PKT_DROPS);
                qp.journal.dropped(packet, verdict.cause());
            }
            case NOT_READY -> {
                qp.journal.setback(Journal.Kind.ROUTINE_NAK, packet, verdict.cause());
                nakAtEndOfBatch(Aeth.RNR_NAK + qp.attributes.minRnrTimer);
            }
            case INVALID_REQUEST -> {
                refuseFatally(Aeth.NAK_INVALID_REQUEST, packet, verdict);
                qp.raise(AsyncEvent.QP_REQ_ERR);
            }
            case ACCESS_ERROR -> {
                refuseFatally(Aeth.NAK_ACCESS, packet, verdict);
                qp.raise(AsyncEvent.QP_ACCESS_ERR);
            }
            case RECEIVE_TOO_SHORT, RECEIVE_UNUSABLE -> {
                assembler.failReceive(verdict);
                boolean unusable = verdict.outcome() == Verdict.Outcome.RECEIVE_UNUSABLE;
                refuseFatally(unusable ? Aeth.NAK_OPERATION : Aeth.NAK_INVALID_REQUEST, packet, verdict);
            }
        }
    }

    /** A host that is behind merges its ACKs, but tells of congestion at once. */
    private void acknowledge(Packet packet) {
        boolean marked = Bth.FECN.isSet(packet.headers, packet.bthAt());
        if (!marked && !Bth.ACK_REQUEST.isSet(packet.headers, packet.bthAt())) {
            return;
        }
        if (!marked && qp.arrivalPort().isInMidBatch() && ++deferredAcks < MERGED_ACKS) {
            deferredPsn = packet.psn();
            qp.callAtEndOfBatch();
        } else {
            deferredAcks = 0;
            replies.acknowledge(Aeth.ACK, packet.psn());
        }
    }

    private Verdict execute(Packet packet, Opcode opcode) {
        Kind kind = opcode.kind();
        if (kind == Kind.READ || kind == Kind.ATOMIC) {
            qp.transport.dma.settle(receives.arrivals);
        }
        // The sender has died or withdrawn its memory. To us that is a sender that stopped in mid-message.
        if (packet.isStale() || receives.arrivals.broken) {
            return Verdict.SENDER_GONE;
        }
        if (!assembler.isInSequence(opcode)) {
            return MessageAssembler.outOfSequence(opcode);
        }
        if (kind == Kind.SEND || kind == Kind.WRITE) {
            return assembler.take(packet, opcode);
        }
        if (replies.isFull()) {
            return Verdict.invalid(Cause.of("%d reads and atomics are unanswered already", Limits.READS_IN_FLIGHT));
        }
        if (packet.payloadBytes() != (opcode == Opcode.ATOMIC_WRITE ? Long.BYTES : 0)) {
            return Verdict.invalid(Cause.of("a %s packet cannot have %d bytes", opcode, packet.payloadBytes()));
        }
        return switch (opcode) {
            case READ_REQUEST -> executeRead(packet);
            case COMPARE_SWAP, FETCH_ADD -> executeAtomic(packet, opcode);
            case ATOMIC_WRITE -> executeAtomicWrite(packet);
            default ->
                Verdict.invalid(Cause.of("RC has no opcode %#x", Bth.OPCODE.get(packet.headers, packet.bthAt())));
        };
    }

    private Verdict executeAtomicWrite(Packet packet) {
        int at = packet.extensionAt();
        boolean oneWord = Reth.ADDRESS.get(packet.headers, at) % Long.BYTES == 0
                && Reth.LENGTH.get(packet.headers, at) == Long.BYTES;
        Verdict verdict = oneWord
                ? assembler.openReth(packet, remoteRange, Access.REMOTE_WRITE)
                : unaligned(Reth.ADDRESS.get(packet.headers, at));
        if (verdict.accepts()) {
            qp.transport.dma.place(receives.arrivals, packet, remoteRange, 0, true);
            replies.answerAtomic(packet, 0);
            expectedPsn = Psn.add(expectedPsn, 1);
        }
        return verdict;
    }

    private static Verdict unaligned(long address) {
        return Verdict.invalid(
                Cause.of("an atomic needs 8 bytes at an address aligned to 8, which %#x is not", address));
    }

    private Verdict executeRead(Packet packet) {
        Verdict verdict = assembler.openReth(packet, remoteRange, Access.REMOTE_READ);
        if (verdict.accepts()) {
            expectedPsn = Psn.add(expectedPsn, replies.answerRead(packet));
        }
        return verdict;
    }

    private Verdict executeAtomic(Packet packet, Opcode opcode) {
        byte[] headers = packet.headers;
        int at = packet.extensionAt();
        long address = AtomicEth.ADDRESS.get(headers, at);
        if (address % Long.BYTES != 0) {
            return unaligned(address);
        }
        Verdict verdict =
                assembler.open(remoteRange, AtomicEth.RKEY.get(headers, at), address, Long.BYTES, Access.REMOTE_ATOMIC);
        if (!verdict.accepts()) {
            return verdict;
        }
        if (!remoteRange.read(0, word, 0, Long.BYTES)) {
            return remoteRange.memory().isAlive()
                    ? Verdict.denied(ScatterList.UNREADABLE)
                    : new Verdict(Verdict.Outcome.DROP, Cause.of("the QP's process has ended"));
        }
        long original = HostWord.get(word);
        long operand = AtomicEth.SWAP_OR_ADD.get(headers, at);
        if (opcode == Opcode.FETCH_ADD || original == AtomicEth.COMPARE.get(headers, at)) {
            HostWord.set(word, opcode == Opcode.FETCH_ADD ? original + operand : operand);
            remoteRange.memory().write(remoteRange.address(0, 0), word, 0, Long.BYTES);
        }
        replies.answerAtomic(packet, original);
        expectedPsn = Psn.add(expectedPsn, 1);
        return Verdict.ACCEPT;
    }

    private void nakAtEndOfBatch(int syndrome) {
        nakStands = true;
        nakAfterBatch = syndrome;
        qp.callAtEndOfBatch();
    }

    private void withdrawNak() {
        nakStands = false;
        nakAfterBatch = 0;
    }

    void endBatch() {
        if (nakAfterBatch != 0 && qp.state().receives()) {
            replies.acknowledge(nakAfterBatch, expectedPsn);
        } else if (deferredAcks > 0 && qp.state().receives()) {
            replies.acknowledge(Aeth.ACK, deferredPsn);
        }
        nakAfterBatch = 0;
        deferredAcks = 0;
    }

    /** The NAK, and the responses that must precede it, still leave a QP that is in Error. */
    private void refuseFatally(int syndrome, Packet packet, Verdict verdict) {
        qp.journal.setback(Journal.Kind.NAK, packet, verdict.cause());
        refusedFatally = true;
        replies.acknowledge(syndrome, expectedPsn);
        qp.fail(Cause.of("it refused a request of its peer's: %s", verdict.cause()));
    }
}
