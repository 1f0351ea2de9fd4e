package muslin.transport;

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
    private boolean refusedFatally;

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

    boolean hasRefusedFatally() {
        return refusedFatally;
    }

    void receive(Packet packet) {
        int ahead = Psn.distance(expectedPsn, packet.psn());
        if (ahead == 0) {
            act(packet, execute(packet, packet.opcode()));
        } else if (ahead < 0) {
            qp.count(TransportCounter.RC_DUPREQ);
            if (replies.answerDuplicate(packet, expectedPsn)) {
                withdrawNak();
            }
        } else if (!nakStands) {
            qp.count(TransportCounter.RC_SEQNAK);
            nakAtEndOfBatch(Aeth.NAK_SEQUENCE);
        }
    }

    private void act(Packet packet, Verdict verdict) {
        switch (verdict) {
            case ACCEPT -> {
                withdrawNak();
                if (packet.opcode().kind() == Kind.SEND || packet.opcode().kind() == Kind.WRITE) {
                    expectedPsn = Psn.add(expectedPsn, 1);
                    if (packet.opcode().endsMessage()) {
                        replies.countMessage(packet.psn());
                    }
                    if (Bth.ACK_REQUEST.isSet(packet.headers, packet.bthAt())) {
                        replies.acknowledge(Aeth.ACK, packet.psn());
                    }
                }
            }
            case DROP -> qp.count(TransportCounter.PKT_DROPS);
            case NOT_READY -> nakAtEndOfBatch(Aeth.RNR_NAK + qp.attributes.minRnrTimer);
            case INVALID_REQUEST -> {
                refuseFatally(Aeth.NAK_INVALID_REQUEST);
                qp.raise(AsyncEvent.QP_REQ_ERR);
            }
            case ACCESS_ERROR -> {
                refuseFatally(Aeth.NAK_ACCESS);
                qp.raise(AsyncEvent.QP_ACCESS_ERR);
            }
            case RECEIVE_TOO_SHORT, RECEIVE_UNUSABLE -> {
                assembler.failReceive();
                refuseFatally(verdict == Verdict.RECEIVE_UNUSABLE ? Aeth.NAK_OPERATION : Aeth.NAK_INVALID_REQUEST);
            }
        }
    }

    private Verdict execute(Packet packet, Opcode opcode) {
        Kind kind = opcode.kind();
        if (kind == Kind.READ || kind == Kind.ATOMIC) {
            qp.transport.dma.settle(receives.arrivals);
        }
        // The sender has died or withdrawn its memory. To us that is a sender that stopped in mid-message.
        if (packet.isStale() || receives.arrivals.broken) {
            return Verdict.DROP;
        }
        if (!assembler.isInSequence(opcode)) {
            return Verdict.INVALID_REQUEST;
        }
        if (kind == Kind.SEND || kind == Kind.WRITE) {
            return assembler.take(packet, opcode);
        }
        if (replies.isFull() || packet.payloadBytes() != (opcode == Opcode.ATOMIC_WRITE ? Long.BYTES : 0)) {
            return Verdict.INVALID_REQUEST;
        }
        return switch (opcode) {
            case READ_REQUEST -> executeRead(packet);
            case COMPARE_SWAP, FETCH_ADD -> executeAtomic(packet, opcode);
            case ATOMIC_WRITE -> executeAtomicWrite(packet);
            default -> Verdict.INVALID_REQUEST;
        };
    }

    private Verdict executeAtomicWrite(Packet packet) {
        int at = packet.extensionAt();
        boolean oneWord = Reth.ADDRESS.get(packet.headers, at) % Long.BYTES == 0
                && Reth.LENGTH.get(packet.headers, at) == Long.BYTES;
        Verdict verdict =
                oneWord ? assembler.openReth(packet, remoteRange, Access.REMOTE_WRITE) : Verdict.INVALID_REQUEST;
        if (verdict == Verdict.ACCEPT) {
            qp.transport.dma.place(receives.arrivals, packet, remoteRange, 0, true);
            replies.answerAtomic(packet, 0);
            expectedPsn = Psn.add(expectedPsn, 1);
        }
        return verdict;
    }

    private Verdict executeRead(Packet packet) {
        Verdict verdict = assembler.openReth(packet, remoteRange, Access.REMOTE_READ);
        if (verdict == Verdict.ACCEPT) {
            expectedPsn = Psn.add(expectedPsn, replies.answerRead(packet));
        }
        return verdict;
    }

    private Verdict executeAtomic(Packet packet, Opcode opcode) {
        byte[] headers = packet.headers;
        int at = packet.extensionAt();
        long address = AtomicEth.ADDRESS.get(headers, at);
        if (address % Long.BYTES != 0) {
            return Verdict.INVALID_REQUEST;
        }
        Verdict verdict =
                assembler.open(remoteRange, AtomicEth.RKEY.get(headers, at), address, Long.BYTES, Access.REMOTE_ATOMIC);
        if (verdict != Verdict.ACCEPT) {
            return verdict;
        }
        if (!remoteRange.read(0, word, 0, Long.BYTES)) {
            return remoteRange.memory().isAlive() ? Verdict.ACCESS_ERROR : Verdict.DROP;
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
        }
        nakAfterBatch = 0;
    }

    /** The NAK, and the responses that must precede it, still leave a QP that is in Error. */
    private void refuseFatally(int syndrome) {
        refusedFatally = true;
        replies.acknowledge(syndrome, expectedPsn);
        qp.fail();
    }
}
