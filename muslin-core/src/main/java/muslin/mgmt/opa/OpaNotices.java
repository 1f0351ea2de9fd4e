package muslin.mgmt.opa;

import java.util.Arrays;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.mgmt.Notices;
import muslin.wire.Mad;
import muslin.wire.Packet;
import muslin.wire.Pkey;
import muslin.wire.ib.DirectedRoute;
import muslin.wire.ib.Gid;
import muslin.wire.ib.Notice;
import muslin.wire.opa.OpaNotice;

/** Omni-Path's traps. */
record OpaNotices(Node node, EndPort port) implements Notices {
    private static final int NOTICE_AT = DirectedRoute.omniPathDataAt(Mad.CLASS_SUBNET);
    private static final int AT = NOTICE_AT + OpaNotice.DETAILS_AT;

    @Override
    public byte[] blank(int type, int number, long transaction) {
        byte[] trap = Arrays.copyOf(
                Mad.request(Mad.CLASS_SUBNET, Mad.OMNI_PATH_VERSION, Mad.TRAP, Notice.ID, transaction),
                NOTICE_AT + OpaNotice.LAYOUT.bytes());
        Mad.BASE_VERSION.set(trap, 0, Mad.OMNI_PATH_VERSION);
        Notice.GENERIC.set(trap, NOTICE_AT, true);
        Notice.TYPE.set(trap, NOTICE_AT, type);
        Notice.PRODUCER.set(trap, NOTICE_AT, Notices.nodeType(node));
        Notice.TRAP.set(trap, NOTICE_AT, number);
        OpaNotice.ISSUER_LID.set(trap, NOTICE_AT, port.address().lid());
        OpaNotice.ISSUER_GID.set(trap, NOTICE_AT, Gid.of(port.address()));
        return trap;
    }

    @Override
    public boolean tellsOfWidths() {
        return true;
    }

    @Override
    public void describeSender(byte[] trap) {
        OpaNotice.LID.set(trap, AT, port.address().lid());
    }

    @Override
    public void describeCapabilities(byte[] trap) {
        describeSender(trap);
        OpaNotice.CAPABILITIES.set(trap, AT, OpaPortView.capabilities(port));
        OpaNotice.CAPABILITIES_3.set(trap, AT, OpaPortView.CAPABILITIES_3);
    }

    @Override
    public void describePort(byte[] trap, Port at) {
        describeSender(trap);
        OpaNotice.PORT.set(trap, AT, at.number());
    }

    @Override
    public void describeSmp(byte[] trap, Mad smp) {
        OpaNotice.LID.set(trap, AT, smp.route().dlid());
        OpaNotice.OfSmp.METHOD.set(trap, AT, smp.get(Mad.METHOD));
        OpaNotice.OfSmp.ATTRIBUTE.set(trap, AT, smp.get(Mad.ATTRIBUTE));
        OpaNotice.OfSmp.MODIFIER.set(trap, AT, smp.get(Mad.MODIFIER));
        OpaNotice.OfSmp.KEY.set(trap, AT, DirectedRoute.M_KEY.get(smp.bytes(), 0));
        if (smp.get(Mad.CLASS) == Mad.CLASS_DIRECTED) {
            int hops = Notices.putReturnPath(smp, trap, AT + OpaNotice.OfSmp.RETURN_PATH_AT);
            OpaNotice.OfSmp.DIRECTED.set(trap, AT, true);
            OpaNotice.OfSmp.DIRECTED_SLID.set(
                    trap, AT, smp.get(DirectedRoute.Form.of(smp.bytes()).slid()));
            OpaNotice.OfSmp.TRUNCATED.set(trap, AT, hops < smp.get(Mad.HOP_COUNT));
            OpaNotice.OfSmp.HOP_COUNT.set(trap, AT, hops);
        }
    }

    @Override
    public void describePacket(byte[] trap, Packet packet, int key) {
        OpaNotice.LID.set(trap, AT, packet.slid());
        OpaNotice.OfPacket.DESTINATION_LID.set(trap, AT, packet.dlid());
        OpaNotice.OfPacket.KEY.set(trap, AT, key);
        OpaNotice.OfPacket.SL.set(trap, AT, packet.sl());
        OpaNotice.OfPacket.SOURCE_QPN.set(trap, AT, Notices.sourceQpn(packet));
        OpaNotice.OfPacket.DESTINATION_QPN.set(trap, AT, packet.destinationQpn());
        Notices.putGids(packet, trap, AT + OpaNotice.OfPacket.GIDS_AT);
    }

    @Override
    public void describeRelayed(byte[] trap, Port at, Packet packet) {
        OpaNotice.OfRelayedPacket.VALID.set(trap, AT, OpaNotice.OfRelayedPacket.LINK_HEADERS_ARE_VALID);
        OpaNotice.OfRelayedPacket.PKEY.set(trap, AT, Pkey.of(packet));
        OpaNotice.OfRelayedPacket.SOURCE_LID.set(trap, AT, packet.slid());
        OpaNotice.OfRelayedPacket.DESTINATION_LID.set(trap, AT, packet.dlid());
        OpaNotice.OfRelayedPacket.SL.set(trap, AT, packet.sl());
    }
}
