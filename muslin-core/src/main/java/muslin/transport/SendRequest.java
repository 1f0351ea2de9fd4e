package muslin.transport;

import muslin.engine.Cause;
import muslin.wire.Bth;
import muslin.wire.ImmDt;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.Reth;
import muslin.wire.Route;
import org.jspecify.annotations.Nullable;

/** A request on a send queue. Set the operation before adding scatter entries. */
public final class SendRequest extends WorkRequest {
    /** Asks for a window onto a region, and for the window's key to take the tag of {@code newKey}. */
    public record Binding(int windowKey, int newKey, int regionKey, long address, long length, int rights) {}

    private static final byte[] NO_BYTES = {};

    public Operation operation = Operation.SEND;
    public boolean signalled;
    public boolean fenced;
    public long remoteAddress;
    public int remoteKey;
    public long compareOrAdd;
    public long swap;

    /** A datagram's path, or null if its address handle was not valid. */
    public @Nullable Route route;

    public int remoteQpn;
    public int remoteQkey;
    public @Nullable Binding binding;

    @Nullable
    SendRequest next;

    int firstPsn;
    int lastPsn;
    int messageNumber;
    boolean started;
    /** When an RC request was fetched, and then when its first packet was made. */
    long startedPs;

    boolean stallNoted;

    /** How many of the reads and atomics in flight are this request, or its parts. */
    int awaitedAnswers;

    private byte[] inlineData = NO_BYTES;
    private boolean inline;

    SendRequest(QueuePair qp) {
        super(qp, qp.domain);
    }

    /** Takes the place of scatter entries: the caller puts the message at the start of the returned array. */
    public byte[] inline(int bytes) {
        if (inlineData.length < bytes) {
            inlineData = new byte[Math.max(bytes, qp.capacity().inlineBytes())];
        }
        inline = true;
        length = bytes;
        return inlineData;
    }

    @Override
    String label() {
        return operation.label;
    }

    @Override
    int neededAccess() {
        return operation.fetches() ? Access.LOCAL_WRITE : Access.LOCAL_READ;
    }

    @Override
    void blank() {
        super.blank();
        operation = Operation.SEND;
        signalled = false;
        fenced = false;
        route = null;
        binding = null;
        next = null;
        inline = false;
        started = false;
        stallNoted = false;
        awaitedAnswers = 0;
    }

    void measure(int maxBytes) {
        long bytes = inline ? length : buffer.length();
        if (operation == Operation.ATOMIC_WRITE) {
            if (!inline || length != Long.BYTES) {
                refuse(Status.LOC_LEN_ERR, Cause.of("an atomic write takes 8 bytes of inline data"));
            }
        } else if (bytes > maxBytes) {
            refuse(
                    Status.LOC_LEN_ERR,
                    Cause.of(
                            "it has %d bytes, and a message on a %s QP has at most %d",
                            bytes, qp.config().type(), maxBytes));
        } else if (inline && length > qp.capacity().inlineBytes()) {
            refuseInline(Status.LOC_LEN_ERR, length);
        } else if (inline && operation.fetches()) {
            refuse(Status.LOC_QP_OP_ERR, Cause.of("it brings data back, and so cannot be IBV_SEND_INLINE"));
        }
        length = (int) Math.min(bytes, maxBytes);
    }

    public void refuseInline(Status failure, long bytes) {
        refuse(
                failure,
                Cause.of(
                        "it has %d bytes inline, and the QP's max_inline_data is %d",
                        bytes, qp.capacity().inlineBytes()));
    }

    void refuseOperation() {
        refuse(
                Status.LOC_QP_OP_ERR,
                Cause.of("a %s QP does not have this operation", qp.config().type()));
    }

    /** One packet of a connected send or write. */
    Packet segment(int index, int psn) {
        int offset = index * qp.mtuBytes();
        boolean last = length - offset <= qp.mtuBytes();
        Opcode opcode = Opcode.segment(operation.kind, index == 0, last, operation.immediate);
        if (last && operation == Operation.SEND_INVALIDATE) {
            opcode = index == 0 ? Opcode.SEND_ONLY_INVALIDATE : Opcode.SEND_LAST_INVALIDATE;
        }
        Packet packet = qp.newPacket(opcode, psn, last ? length - offset : qp.mtuBytes());
        if (index == 0 && operation.kind == Opcode.Kind.WRITE) {
            putReth(packet, 0);
        }
        if (opcode.hasImmediate() || opcode.invalidates()) {
            ImmDt.VALUE.set(packet.headers, packet.immediateAt(), immediate);
        }
        if (last && solicited && operation.consumesReceive()) {
            Bth.SOLICITED.set(packet.headers, packet.bthAt(), true);
        }
        load(packet, offset);
        return packet;
    }

    /** Names the remote memory from the offset on. */
    void putReth(Packet packet, int offset) {
        Reth.ADDRESS.set(packet.headers, packet.extensionAt(), remoteAddress + offset);
        Reth.RKEY.set(packet.headers, packet.extensionAt(), remoteKey);
        Reth.LENGTH.set(packet.headers, packet.extensionAt(), length - offset);
    }

    /** Gives the packet its part of the message. */
    void load(Packet packet, int offset) {
        if (inline) {
            System.arraycopy(inlineData, offset, packet.heldPayload(), 0, packet.payloadBytes());
        } else if (packet.payloadBytes() > 0) {
            packet.referTo(buffer, offset);
        }
    }

    @Override
    public void afterCopies() {
        qp.sendQueue.report(this);
    }
}
