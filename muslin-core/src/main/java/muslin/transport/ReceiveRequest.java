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

    /** The buffer starts with a valid GRH. */
    public boolean hasGrh;

    public int sourceQpn;
    public int sourceLid;
    public int sl;
    public int pathBits;

    ReceiveRequest(QueuePair qp) {
        super(qp);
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
        hasGrh = false;
    }

    /** Takes the completion's details from the message's last packet. */
    void endWith(Packet packet, int bytes, int fromQpn) {
        Opcode opcode = packet.opcode();
        length = bytes;
        byWrite = opcode.kind() == Opcode.Kind.WRITE;
        hasImmediate = opcode.hasImmediate();
        immediate = hasImmediate ? ImmDt.VALUE.get(packet.headers, packet.immediateAt()) : 0;
        solicited = Bth.SOLICITED.isSet(packet.headers, packet.bthAt());
        sourceQpn = fromQpn;
        sourceLid = packet.slid();
        sl = packet.sl();
        pathBits = qp.port().address().pathBits(packet.dlid());
    }

    @Override
    public void afterCopies() {
        qp.receiveQueue.report(this);
    }
}
