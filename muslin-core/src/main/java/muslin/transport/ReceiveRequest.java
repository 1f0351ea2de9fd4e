package muslin.transport;

import muslin.wire.Bth;
import muslin.wire.ImmDt;
import muslin.wire.Opcode;
import muslin.wire.Packet;

/** A request on a receive queue, and what arrived in it. */
public final class ReceiveRequest extends WorkRequest {
    /** It was consumed by an RDMA write with immediate data, and its buffer is untouched. */
    public boolean byWrite;

    public boolean hasImmediate;

    /** The message invalidated the key in {@link #immediate}. */
    public boolean invalidated;

    /** The buffer starts with a valid GRH. */
    public boolean hasGrh;

    public int sourceQpn;
    public int sourceLid;
    public int sl;
    public int pathBits;

    ReceiveRequest(QueuePair qp, ProtectionDomain domain) {
        super(qp, domain);
    }

    @Override
    String label() {
        return "a receive";
    }

    @Override
    int neededAccess() {
        return Access.LOCAL_WRITE;
    }

    @Override
    void blank() {
        super.blank();
        byWrite = false;
        hasImmediate = false;
        invalidated = false;
        hasGrh = false;
    }

    /** Takes the completion's details from the message's last packet. */
    void endWith(Packet packet, int bytes, int fromQpn) {
        Opcode opcode = packet.opcode();
        length = bytes;
        byWrite = opcode.kind() == Opcode.Kind.WRITE;
        hasImmediate = opcode.hasImmediate();
        invalidated = opcode.invalidates();
        immediate = (hasImmediate || invalidated) ? ImmDt.VALUE.get(packet.headers, packet.immediateAt()) : 0;
        solicited = Bth.SOLICITED.isSet(packet.headers, packet.bthAt());
        sourceQpn = fromQpn;
        sourceLid = qp.addressing().shownLid(packet.slid());
        sl = qp.addressing().shownSl(packet);
        pathBits = qp.port().address().pathBits(packet.dlid());
    }

    @Override
    public void afterCopies() {
        qp.receiveQueue.report(this);
    }
}
