package muslin.transport;

import static java.util.Objects.requireNonNull;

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
            return Verdict.INVALID_REQUEST;
        }
        return opcode.kind() == Kind.SEND ? takeSend(packet, opcode) : takeWrite(packet, opcode);
    }

    private Verdict takeSend(Packet packet, Opcode opcode) {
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
        if ((long) offset + packet.payloadBytes() > Math.min(receive.buffer.length(), Limits.MESSAGE_BYTES)) {
            return Verdict.RECEIVE_TOO_SHORT;
        }
        if (opcode.invalidates()
                && !qp.transport.keys().invalidateForPeer(Ieth.RKEY.get(packet.headers, packet.extensionAt()), qp)) {
            return Verdict.ACCESS_ERROR;
        }
        return store(packet, opcode, receive.buffer, opcode.endsMessage() ? receive : null);
    }

    private Verdict takeWrite(Packet packet, Opcode opcode) {
        if (opcode.startsMessage()) {
            Verdict verdict = openReth(packet, writeTarget, Access.REMOTE_WRITE);
            if (verdict != Verdict.ACCEPT) {
                return verdict;
            }
        }
        long left = writeTarget.length() - offset - packet.payloadBytes();
        if (opcode.endsMessage() ? left != 0 : left <= 0) {
            return Verdict.INVALID_REQUEST;
        }
        if (!writeTarget.isRegistered()) {
            return Verdict.ACCESS_ERROR;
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
    void failReceive() {
        ReceiveRequest receive = requireNonNull(receives.claim());
        receive.refuse(Status.LOC_LEN_ERR);
        receives.complete(receive.status);
    }

    /** Aims the list at the memory that the packet's RETH names. */
    Verdict openReth(Packet packet, ScatterList into, int access) {
        byte[] headers = packet.headers;
        int at = packet.extensionAt();
        long length = Reth.LENGTH.read(headers, at);
        return length > Limits.MESSAGE_BYTES
                ? Verdict.INVALID_REQUEST
                : open(into, Reth.RKEY.get(headers, at), Reth.ADDRESS.get(headers, at), length, access);
    }

    Verdict open(ScatterList into, int key, long address, long length, int access) {
        if (!Access.grants(qp.attributes.access, access)) {
            return Verdict.INVALID_REQUEST;
        }
        into.clear();
        MemoryRegion region = qp.transport.keys().remote(key, qp);
        return into.add(region, address, length, access) ? Verdict.ACCEPT : Verdict.ACCESS_ERROR;
    }
}
