package muslin.transport;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import muslin.wire.Aeth;
import muslin.wire.AtomicEth;
import muslin.wire.Bth;
import muslin.wire.Opcode;
import muslin.wire.Opcode.Kind;
import muslin.wire.Packet;
import muslin.wire.Psn;
import muslin.wire.Reth;
import org.jspecify.annotations.Nullable;

/** Checks and carries out the peer's requests. Each check gives a verdict, and one place acts on it. */
final class RcResponder {
    private static final VarHandle HOST_LONG =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private enum Verdict {
        ACCEPT,
        DROP,
        NOT_READY,
        INVALID_REQUEST,
        ACCESS_ERROR,
        RECEIVE_TOO_SHORT,
        RECEIVE_UNUSABLE
    }

    private final QueuePair qp;
    private final ReceiveQueue receives;
    private final RcReplies replies;
    private final ScatterList remoteRange;
    private final byte[] word = new byte[Long.BYTES];

    private int expectedPsn;

    /** The kind of the message that has begun and not ended. */
    private @Nullable Kind message;

    private int messageOffset;

    /** A NAK has been earned, and no packet has been accepted or answered since. */
    private boolean nakStands;

    private int nakAfterBatch;
    private boolean refusedFatally;

    RcResponder(QueuePair qp, RcReplies replies) {
        this.qp = qp;
        this.replies = replies;
        receives = qp.receiveQueue;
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
            case RECEIVE_TOO_SHORT -> {
                receives.complete(Status.LOC_LEN_ERR);
                refuseFatally(Aeth.NAK_INVALID_REQUEST);
            }
            case RECEIVE_UNUSABLE -> {
                receives.complete(requireNonNull(receives.claim()).status);
                refuseFatally(Aeth.NAK_OPERATION);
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
        boolean inSequence = opcode.startsMessage() ? message == null : message == kind;
        if (!inSequence || !hasValidLength(packet, opcode)) {
            return Verdict.INVALID_REQUEST;
        }
        return switch (kind) {
            case SEND -> executeSend(packet, opcode);
            case WRITE -> executeWrite(packet, opcode);
            case READ -> executeRead(packet);
            case ATOMIC -> executeAtomic(packet, opcode);
            default -> Verdict.INVALID_REQUEST;
        };
    }

    private boolean hasValidLength(Packet packet, Opcode opcode) {
        int bytes = packet.payloadBytes();
        if (opcode.kind() == Kind.READ || opcode.kind() == Kind.ATOMIC) {
            return bytes == 0;
        }
        return opcode.endsMessage() ? bytes <= qp.mtuBytes() : bytes == qp.mtuBytes();
    }

    private Verdict executeSend(Packet packet, Opcode opcode) {
        ReceiveRequest receive = receives.claim();
        if (receive == null) {
            return Verdict.NOT_READY;
        }
        if (!receive.buffer.isRegistered()) {
            receive.refuse(Status.LOC_PROT_ERR);
        }
        if (receive.status != Status.SUCCESS) {
            return Verdict.RECEIVE_UNUSABLE;
        }
        long end = (long) messageOffset + packet.payloadBytes();
        if (end > Math.min(receive.buffer.length(), Limits.MESSAGE_BYTES)) {
            return Verdict.RECEIVE_TOO_SHORT;
        }
        return store(packet, opcode, receive.buffer, opcode.endsMessage() ? receive : null);
    }

    private Verdict executeWrite(Packet packet, Opcode opcode) {
        if (opcode.startsMessage()) {
            Verdict verdict = openReth(packet, remoteRange, Access.REMOTE_WRITE);
            if (verdict != Verdict.ACCEPT) {
                return verdict;
            }
        }
        long left = remoteRange.length() - messageOffset - packet.payloadBytes();
        if (opcode.endsMessage() ? left != 0 : left <= 0) {
            return Verdict.INVALID_REQUEST;
        }
        if (!remoteRange.isRegistered()) {
            return Verdict.ACCESS_ERROR;
        }
        ReceiveRequest receive = opcode.hasImmediate() ? receives.claim() : null;
        return opcode.hasImmediate() && receive == null
                ? Verdict.NOT_READY
                : store(packet, opcode, remoteRange, receive);
    }

    private Verdict store(Packet packet, Opcode opcode, ScatterList target, @Nullable ReceiveRequest ended) {
        qp.transport.dma.place(receives.arrivals, packet, target, messageOffset, opcode.endsMessage());
        messageOffset += packet.payloadBytes();
        message = opcode.kind();
        if (ended != null) {
            ended.endWith(packet, messageOffset, qp.attributes.peerQpn);
            receives.complete(Status.SUCCESS);
        }
        if (opcode.endsMessage()) {
            message = null;
            messageOffset = 0;
            replies.countMessage(packet.psn());
        }
        return Verdict.ACCEPT;
    }

    private Verdict executeRead(Packet packet) {
        Verdict verdict =
                replies.isFull() ? Verdict.INVALID_REQUEST : openReth(packet, remoteRange, Access.REMOTE_READ);
        if (verdict == Verdict.ACCEPT) {
            expectedPsn = Psn.add(expectedPsn, replies.answerRead(packet));
        }
        return verdict;
    }

    private Verdict executeAtomic(Packet packet, Opcode opcode) {
        byte[] headers = packet.headers;
        int at = packet.extensionAt();
        long address = AtomicEth.ADDRESS.get(headers, at);
        if (replies.isFull() || address % Long.BYTES != 0) {
            return Verdict.INVALID_REQUEST;
        }
        Verdict verdict = open(remoteRange, AtomicEth.RKEY.get(headers, at), address, Long.BYTES, Access.REMOTE_ATOMIC);
        if (verdict != Verdict.ACCEPT) {
            return verdict;
        }
        if (!remoteRange.read(0, word, 0, Long.BYTES)) {
            return remoteRange.memory().isAlive() ? Verdict.ACCESS_ERROR : Verdict.DROP;
        }
        long original = (long) HOST_LONG.get(word, 0);
        long operand = AtomicEth.SWAP_OR_ADD.get(headers, at);
        if (opcode == Opcode.FETCH_ADD || original == AtomicEth.COMPARE.get(headers, at)) {
            HOST_LONG.set(word, 0, opcode == Opcode.FETCH_ADD ? original + operand : operand);
            remoteRange.memory().write(remoteRange.address(0, 0), word, 0, Long.BYTES);
        }
        replies.answerAtomic(packet, original);
        expectedPsn = Psn.add(expectedPsn, 1);
        return Verdict.ACCEPT;
    }

    private Verdict openReth(Packet packet, ScatterList into, int access) {
        byte[] headers = packet.headers;
        int at = packet.extensionAt();
        long length = Reth.LENGTH.read(headers, at);
        return length > Limits.MESSAGE_BYTES
                ? Verdict.INVALID_REQUEST
                : open(into, Reth.RKEY.get(headers, at), Reth.ADDRESS.get(headers, at), length, access);
    }

    private Verdict open(ScatterList into, int key, long address, long length, int access) {
        if (!Access.grants(qp.attributes.access, access)) {
            return Verdict.INVALID_REQUEST;
        }
        into.clear();
        return into.add(qp.transport.region(key), address, length, access) ? Verdict.ACCEPT : Verdict.ACCESS_ERROR;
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
