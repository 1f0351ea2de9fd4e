package muslin.transport;

import muslin.wire.Packet;
import muslin.wire.Route;
import org.jspecify.annotations.Nullable;

/** A request on a send queue. Set the operation before adding scatter entries. */
public final class SendRequest extends WorkRequest {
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

    @Nullable
    SendRequest next;

    int firstPsn;
    int lastPsn;
    int messageNumber;
    boolean started;

    /** Counts towards the limit of reads and atomics in flight. */
    boolean awaitsData;

    private byte[] inlineData = NO_BYTES;
    private boolean inline;

    SendRequest(QueuePair qp) {
        super(qp);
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
        next = null;
        inline = false;
        started = false;
        awaitsData = false;
    }

    void measure(int maxBytes) {
        long bytes = inline ? length : buffer.length();
        if (bytes > maxBytes || (inline && length > qp.capacity().inlineBytes())) {
            refuse(Status.LOC_LEN_ERR);
        } else if (inline && operation.fetches()) {
            refuse(Status.LOC_QP_OP_ERR);
        }
        length = (int) Math.min(bytes, maxBytes);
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
