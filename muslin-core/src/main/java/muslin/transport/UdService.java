package muslin.transport;

import muslin.wire.Bth;
import muslin.wire.Deth;
import muslin.wire.Grh;
import muslin.wire.ImmDt;
import muslin.wire.Lrh;
import muslin.wire.Mtu;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.Psn;
import muslin.wire.Route;
import org.jspecify.annotations.Nullable;

/** Unreliable Datagram: one packet a message, and no replies. */
final class UdService implements Service {
    private final QueuePair qp;
    private int nextPsn;

    UdService(QueuePair qp) {
        this.qp = qp;
    }

    @Override
    public void configure(int mask) {
        if (QpAttributes.has(mask, QpAttributes.SEND_PSN)) {
            nextPsn = qp.attributes.sendPsn;
        }
    }

    @Override
    public boolean isSending() {
        return false;
    }

    @Override
    public @Nullable Packet pull() {
        SendRequest request = qp.state() == QpState.READY_TO_SEND ? qp.sendQueue.fetch() : null;
        if (request == null) {
            return null;
        }
        request.measure(Mtu.MAX_BYTES);
        Route route = request.route;
        if (route == null || (request.operation != Operation.SEND && request.operation != Operation.SEND_IMMEDIATE)) {
            request.refuse(Status.LOC_QP_OP_ERR);
        }
        Packet packet = route != null && request.status == Status.SUCCESS ? build(request, route) : null;
        nextPsn = Psn.add(nextPsn, packet == null ? 0 : 1);
        qp.finishUnreliably(request);
        return packet;
    }

    private @Nullable Packet build(SendRequest request, Route route) {
        Opcode opcode = request.operation.immediate ? Opcode.UD_SEND_IMMEDIATE : Opcode.UD_SEND;
        Packet packet = qp.newPacket(opcode, nextPsn, request.length, route, request.remoteQpn);
        request.load(packet, 0);

        Bth.SOLICITED.set(packet.headers, packet.bthAt(), request.solicited);
        // A Q_Key with its top bit set is controlled: a request that names one gets the QP's own.
        Deth.QKEY.set(
                packet.headers, packet.extensionAt(), request.remoteQkey < 0 ? qp.attributes.qkey : request.remoteQkey);
        Deth.SOURCE_QPN.set(packet.headers, packet.extensionAt(), qp.number());
        if (opcode.hasImmediate()) {
            ImmDt.VALUE.set(packet.headers, packet.immediateAt(), request.immediate);
        }
        return qp.withOwnPayload(packet, request);
    }

    @Override
    public void receive(Packet packet) {
        if (packet.opcode() == Opcode.UNKNOWN || packet.payloadBytes() > Mtu.MAX_BYTES) {
            qp.count(TransportCounter.PKT_DROPS);
            return;
        }
        if (Deth.QKEY.get(packet.headers, packet.extensionAt()) != qp.attributes.qkey) {
            qp.port().address().countQkeyViolation(packet);
            qp.count(TransportCounter.PKT_DROPS);
            return;
        }
        ReceiveRequest receive = qp.receiveQueue.claim();
        if (receive == null) {
            qp.count(TransportCounter.PKT_DROPS);
            return;
        }
        int bytes = Grh.BYTES + packet.payloadBytes();
        if (bytes > receive.buffer.length()) {
            receive.refuse(Status.LOC_LEN_ERR);
        }
        if (receive.status != Status.SUCCESS) {
            qp.receiveQueue.complete(receive.status);
            qp.fail();
            return;
        }
        Dma dma = qp.transport.dma;
        receive.hasGrh = packet.isGlobal();
        if (receive.hasGrh) {
            dma.place(qp.receiveQueue.arrivals, packet.headers, Lrh.BYTES, Grh.BYTES, receive.buffer, 0, false);
        }
        dma.place(qp.receiveQueue.arrivals, packet, receive.buffer, Grh.BYTES, true);
        receive.endWith(packet, bytes, Deth.SOURCE_QPN.get(packet.headers, packet.extensionAt()));
        qp.receiveQueue.complete(Status.SUCCESS);
    }
}
