package muslin.mgmt.ib;

import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.mgmt.Notices;
import muslin.wire.Mad;
import muslin.wire.Packet;
import muslin.wire.Pkey;
import muslin.wire.ib.DirectedRoute;
import muslin.wire.ib.Notice;

/** InfiniBand's traps. */
record IbNotices(Node node, EndPort port) implements Notices {
    private static final int AT = Mad.DATA_AT;

    private int lid() {
        return port.address().lid();
    }

    @Override
    public byte[] blank(int type, int number, long transaction) {
        byte[] trap = Mad.request(Mad.CLASS_SUBNET, 1, Mad.TRAP, Notice.ID, transaction);
        Notice.GENERIC.set(trap, AT, true);
        Notice.TYPE.set(trap, AT, type);
        Notice.PRODUCER.set(trap, AT, Notices.nodeType(node));
        Notice.TRAP.set(trap, AT, number);
        Notice.ISSUER_LID.set(trap, AT, lid());
        return trap;
    }

    @Override
    public boolean tellsOfWidths() {
        return false;
    }

    @Override
    public void describeSender(byte[] trap) {
        Notice.OfSwitch.LID.set(trap, AT, lid());
    }

    @Override
    public void describeCapabilities(byte[] trap) {
        Notice.OfPort.LID.set(trap, AT, lid());
        Notice.OfPort.CAPABILITIES.set(trap, AT, PortView.capabilities(node, port));
        Notice.OfPort.CAPABILITIES_2.set(trap, AT, PortView.CAPABILITIES_2);
    }

    @Override
    public void describePort(byte[] trap, Port at) {
        Notice.OfPort.LID.set(trap, AT, lid());
        Notice.OfPort.PORT.set(trap, AT, at.number());
    }

    @Override
    public void describeSmp(byte[] trap, Mad smp) {
        Notice.OfSmp.LID.set(trap, AT, smp.route().dlid());
        Notice.OfSmp.METHOD.set(trap, AT, smp.get(Mad.METHOD));
        Notice.OfSmp.ATTRIBUTE.set(trap, AT, smp.get(Mad.ATTRIBUTE));
        Notice.OfSmp.MODIFIER.set(trap, AT, smp.get(Mad.MODIFIER));
        Notice.OfSmp.KEY.set(trap, AT, DirectedRoute.M_KEY.get(smp.bytes(), 0));
        if (smp.get(Mad.CLASS) == Mad.CLASS_DIRECTED) {
            int hops = Notices.putReturnPath(smp, trap, AT + Notice.OfSmp.RETURN_PATH_AT);
            Notice.OfSmp.DIRECTED.set(trap, AT, true);
            Notice.OfSmp.DIRECTED_SLID.set(trap, AT, smp.get(DirectedRoute.SLID));
            Notice.OfSmp.TRUNCATED.set(trap, AT, hops < smp.get(Mad.HOP_COUNT));
            Notice.OfSmp.HOP_COUNT.set(trap, AT, hops);
        }
    }

    @Override
    public void describePacket(byte[] trap, Packet packet, int key) {
        Notice.OfPacket.SOURCE_LID.set(trap, AT, packet.slid());
        Notice.OfPacket.DESTINATION_LID.set(trap, AT, packet.dlid());
        Notice.OfPacket.KEY.set(trap, AT, key);
        Notice.OfPacket.SL.set(trap, AT, packet.sl());
        Notice.OfPacket.DESTINATION_QPN.set(trap, AT, packet.destinationQpn());
        Notice.OfPacket.SOURCE_QPN.set(trap, AT, Notices.sourceQpn(packet));
        Notices.putGids(packet, trap, AT + Notice.OfPacket.GIDS_AT);
    }

    @Override
    public void describeRelayed(byte[] trap, Port at, Packet packet) {
        Notice.OfRelayedPacket.VALID.set(trap, AT, Notice.OfRelayedPacket.LINK_HEADERS_ARE_VALID);
        Notice.OfPacket.SOURCE_LID.set(trap, AT, packet.slid());
        Notice.OfPacket.DESTINATION_LID.set(trap, AT, packet.dlid());
        Notice.OfRelayedPacket.PKEY.set(trap, AT, Pkey.of(packet));
        Notice.OfRelayedPacket.SL.set(trap, AT, packet.sl());
        Notice.OfRelayedPacket.SWITCH_LID.set(trap, AT, lid());
        Notice.OfRelayedPacket.PORT.set(trap, AT, at.number());
    }
}
