package muslin.transport;

import static java.util.Objects.requireNonNull;

import muslin.engine.Cause;
import muslin.wire.Ieth;
import muslin.wire.Opcode;
import muslin.wire.Opcode.Kind;
import muslin.wire.Packet;
import muslin.wire.Reth;
import org.jspecify.annotations.Nullable;

/** Puts the packets of sends and writes into memory, for both connected services. A refused packet changes nothing. */
final class MessageAssembler {
    private final QueuePair qp;
    private final ReceiveQueue receives;
    private final ScatterList writeTarget;

    /** The kind of the message that has begun and not ended. */
    private @Nullable Kind message;

    private int offset;

    MessageAssembler(QueuePair qp) {
        this.qp = qp;
        receives = qp.receiveQueue;
        writeTarget = new ScatterList(qp.domain);
    }

    static Verdict outOfSequence(Opcode opcode) {
        return Verdict.invalid(Cause.of("a %s packet does not follow from the packets before it", opcode));
    }

    boolean isInSequence(Opcode opcode) {
        return opcode.startsMessage() ? message == null : message == opcode.kind();
    }

    /** Gives up the message in progress. Its receive serves the next one. */
    void abandon() {
        message = null;
        offset = 0;
    }

    Verdict take(Packet packet, Opcode opcode) {
        int bytes = packet.payloadBytes();
        if (opcode.endsMessage() ? bytes > qp.mtuBytes() : bytes != qp.mtuBytes()) {
            return Verdict.invalid(qp.mtuMismatch(bytes));
        }
        return opcode.kind() == Kind.SEND ? takeSend(packet, opcode) : takeWrite(packet, opcode);
    }

    private Verdict takeSend(Packet packet, Opcode opcode) {
        ReceiveRequest receive = receives.claim();
        if (receive == null) {
            return Verdict.NOT_READY;
        }
        if (!receive.buffer.isRegistered()) {
            receive.refuse(Status.LOC_PROT_ERR, ScatterList.DEREGISTERED);
        }
        if (receive.status != Status.SUCCESS) {
            return new Verdict(
                    Verdict.Outcome.RECEIVE_UNUSABLE, Cause.of("the posted receive is unusable: %s", receive.cause));
        }
        long needed = (long) offset + packet.payloadBytes();
        if (needed > Math.min(receive.buffer.length(), Limits.MESSAGE_BYTES)) {
            return new Verdict(
                    Verdict.Outcome.RECEIVE_TOO_SHORT,
                    Cause.of(
                            "the message has %s%d bytes, and the posted receive holds only %d",
                            opcode.endsMessage() ? "" : "more than ", needed, receive.buffer.length()));
        }
        if (opcode.invalidates()) {
            int key = Ieth.RKEY.get(packet.headers, packet.extensionAt());
            if (!qp.transport.keys().invalidateForPeer(key, qp)) {
                return Verdict.denied(MemoryKeys.notInvalidatable(key));
            }
        }
        return store(packet, opcode, receive.buffer, opcode.endsMessage() ? receive : null);
    }

    private Verdict takeWrite(Packet packet, Opcode opcode) {
        if (opcode.startsMessage()) {
            Verdict verdict = openReth(packet, writeTarget, Access.REMOTE_WRITE);
            if (!verdict.accepts()) {
                return verdict;
            }
        }
        long left = writeTarget.length() - offset - packet.payloadBytes();
        if (opcode.endsMessage() ? left != 0 : left <= 0) {
            return Verdict.invalid(Cause.of("the write's packets do not add up to its %d bytes", writeTarget.length()));
        }
        if (!writeTarget.isRegistered()) {
            return Verdict.denied(ScatterList.DEREGISTERED);
        }
        ReceiveRequest receive = opcode.hasImmediate() ? receives.claim() : null;
        return opcode.hasImmediate() && receive == null
                ? Verdict.NOT_READY
                : store(packet, opcode, writeTarget, receive);
    }

    private Verdict store(Packet packet, Opcode opcode, ScatterList target, @Nullable ReceiveRequest ended) {
        qp.transport.dma.place(receives.arrivals, packet, target, offset, opcode.endsMessage());
        offset += packet.payloadBytes();
        message = opcode.kind();
        if (ended != null) {
            ended.endWith(packet, offset, qp.attributes.peerQpn);
            receives.complete(Status.SUCCESS);
        }
        if (opcode.endsMessage()) {
            abandon();
        }
        return Verdict.ACCEPT;
    }

    /** Ends the receive that a verdict of too short or unusable was about. */
    void failReceive(Verdict verdict) {
        ReceiveRequest receive = requireNonNull(receives.claim());
        receive.refuse(Status.LOC_LEN_ERR, verdict.cause());
        receives.complete(receive.status);
    }

    /** Aims the list at the memory that the packet's RETH names. */
    Verdict openReth(Packet packet, ScatterList into, int access) {
        byte[] headers = packet.headers;
        int at = packet.extensionAt();
        long length = Reth.LENGTH.read(headers, at);
        return length > Limits.MESSAGE_BYTES
                ? Verdict.invalid(Cause.of("%d bytes are more than a message may have", length))
                : open(into, Reth.RKEY.get(headers, at), Reth.ADDRESS.get(headers, at), length, access);
    }

    Verdict open(ScatterList into, int key, long address, long length, int access) {
        if (!Access.grants(qp.attributes.access, access)) {
            return Verdict.invalid(Cause.of(
                    "the qp_access_flags of QP %#x lack %s",
                    qp.number(), Access.missing(qp.attributes.access, access)));
        }
        into.clear();
        MemoryRegion region = qp.transport.keys().remote(key, qp);
        return into.add(region, address, length, access)
                ? Verdict.ACCEPT
                : Verdict.denied(qp.transport.keys().explain(key, qp, qp.domain, address, length, access));
    }
}
