package muslin.transport;

import muslin.engine.Cause;
import muslin.wire.Bth;
import muslin.wire.Deth;
import muslin.wire.Grh;
import muslin.wire.ImmDt;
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
        if (request.operation != Operation.SEND && request.operation != Operation.SEND_IMMEDIATE) {
            request.refuseOperation();
        } else if (route == null) {
            request.refuse(
                    Status.LOC_QP_OP_ERR, Cause.of("its address handle is destroyed, or in another protection domain"));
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
    public QpSnapshot.Psns psns() {
        return new QpSnapshot.Psns(nextPsn, null, null);
    }

    private void drop(Packet packet, Cause cause) {
        qp.count(TransportCounter.PKT_DROPS);
        qp.journal.dropped(packet, cause);
    }

    @Override
    public void receive(Packet packet) {
        if (packet.opcode() == Opcode.UNKNOWN || packet.payloadBytes() > Mtu.MAX_BYTES) {
            drop(packet, Cause.of("it is not a valid datagram"));
            return;
        }
        int qkey = Deth.QKEY.get(packet.headers, packet.extensionAt());
        if (qkey != qp.attributes.qkey) {
            qp.port().address().countQkeyViolation(packet);
            drop(
                    packet,
                    Cause.of("the datagram has Q_Key %#x, and QP %#x has %#x", qkey, qp.number(), qp.attributes.qkey));
            return;
        }
        ReceiveRequest receive = qp.receiveQueue.claim();
        if (receive == null) {
            drop(packet, Verdict.NOT_READY.cause());
            return;
        }
        int bytes = Grh.BYTES + packet.payloadBytes();
        if (bytes > receive.buffer.length()) {
            receive.refuse(
                    Status.LOC_LEN_ERR,
                    Cause.of(
                            "it holds %d bytes, and the datagram needs %d: 40 for a GRH, then its own %d",
                            receive.buffer.length(), bytes, packet.payloadBytes()));
        }
        if (receive.status != Status.SUCCESS) {
            qp.receiveQueue.complete(receive.status);
            qp.fail(receive.cause);
            return;
        }
        Dma dma = qp.transport.dma;
        receive.hasGrh = packet.isGlobal();
        if (receive.hasGrh) {
            qp.addressing().putNetworkHeader(packet, qp.transport.networkHeader);
            dma.place(qp.receiveQueue.arrivals, qp.transport.networkHeader, 0, Grh.BYTES, receive.buffer, 0, false);
        }
        dma.place(qp.receiveQueue.arrivals, packet, receive.buffer, Grh.BYTES, true);
        receive.endWith(packet, bytes, Deth.SOURCE_QPN.get(packet.headers, packet.extensionAt()));
        qp.receiveQueue.complete(Status.SUCCESS);
    }
}
