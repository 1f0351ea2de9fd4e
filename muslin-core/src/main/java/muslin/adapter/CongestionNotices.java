package muslin.adapter;

import muslin.fabric.PortCounter;
import muslin.transport.QueuePair;
import muslin.wire.Bth;
import muslin.wire.Deth;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.Pkey;
import muslin.wire.PortAddress;

/** What a port does about the FECN and BECN bits of the packets that it receives. */
final class CongestionNotices {
    private CongestionNotices() {}

    static boolean isMarked(Packet packet) {
        return Bth.FECN.isSet(packet.headers, packet.bthAt()) || Bth.BECN.isSet(packet.headers, packet.bthAt());
    }

    /** Clears each bit that it has acted on. It leaves a FECN to the RC responder, unless that would be late. */
    static void actOn(Packet packet, AdapterPort port, boolean aheadOfTurn) {
        QueuePair qp = port.transport().queuePair(packet.destinationQpn());
        if (qp == null || !port.address().owns(packet.dlid())) {
            return;
        }
        byte[] headers = packet.headers;
        Opcode opcode = packet.opcode();
        int peerQpn = opcode.extensions().contains(Deth.LAYOUT)
                ? Deth.SOURCE_QPN.get(headers, packet.extensionAt())
                : qp.attributes().peerQpn;
        if (Bth.BECN.isSet(headers, packet.bthAt())) {
            Bth.BECN.set(headers, packet.bthAt(), false);
            port.link().count(packet.vl(), PortCounter.RCV_BECN);
            port.throttle().notice(packet.sl(), qp, peerQpn, packet.slid());
        }
        if (Bth.FECN.isSet(headers, packet.bthAt())) {
            port.link().count(packet.vl(), PortCounter.RCV_FECN);
            boolean reliable = (Bth.OPCODE.get(headers, packet.bthAt()) & Opcode.TRANSPORT_MASK) == Opcode.TRANSPORT_RC;
            if (aheadOfTurn || !reliable || opcode.isResponse()) {
                Bth.FECN.set(headers, packet.bthAt(), false);
                if (opcode != Opcode.CNP && opcode != Opcode.ACKNOWLEDGE && port.hasSendBuffer()) {
                    port.sendAtOnce(notification(packet, port, peerQpn));
                }
            }
        }
    }

    private static Packet notification(Packet marked, AdapterPort port, int peerQpn) {
        PortAddress address = port.address();
        Packet cnp = port.packets().take(Opcode.CNP.code(), marked.isGlobal(), 0);
        address.address(cnp, address.returnRoute(marked, address.port()));
        Bth.PKEY.set(cnp.headers, cnp.bthAt(), Pkey.of(marked));
        Bth.BECN.set(cnp.headers, cnp.bthAt(), true);
        Bth.DESTINATION_QPN.set(cnp.headers, cnp.bthAt(), peerQpn);
        cnp.sourceQpn = marked.destinationQpn();
        return cnp;
    }
}
