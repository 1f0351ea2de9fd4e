package muslin.fabric;

import muslin.engine.Cause;
import muslin.engine.Journal;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.Packet;

/** Why a port cannot send a packet, and whether a loss is worth a user's attention. */
final class Losses {
    private Losses() {}

    static void discardUncarried(Port port, int vl, Packet packet) {
        if (port.state() != PortState.ACTIVE) {
            port.discard(packet, Discard.LINK_INACTIVE, Cause.of(whyInactive(port)));
        } else if (vl == LaneMap.NO_LANE) {
            port.discard(
                    packet,
                    Discard.NO_LANE,
                    Cause.of("the port's SL-to-VL table gives SL %d no working lane", packet.sl()));
        } else {
            int mtu = port.rules().mtuBytes(vl);
            port.discard(
                    packet,
                    Discard.NEIGHBOR_MTU,
                    Cause.of("its %d bytes exceed the link's MTU of %d", packet.payloadBytes(), mtu));
        }
    }

    private static String whyInactive(Port port) {
        Port peer = port.peer();
        if (port.isDisabled()) {
            return "the port has been disabled";
        } else if (peer == null) {
            return "the port has no cable";
        } else if (peer.isDisabled()) {
            return "the port at the other end has been disabled";
        }
        return port.state() == PortState.DOWN
                ? "the link is down"
                : "the port is not Active yet: it waits for a subnet manager";
    }

    /** Discovery tries ports without knowing what is there, and a trap is sent whether or not a way is left. */
    static Journal.Kind kindOf(Packet packet) {
        boolean trap = packet.vl() == Lrh.MANAGEMENT_VL
                && packet.payloadBytes() >= Mad.HEADER.bytes()
                && Mad.METHOD.get(packet.heldPayload(), 0) == Mad.TRAP;
        return trap || packet.dlid() == Lrh.PERMISSIVE_LID ? Journal.Kind.ROUTINE_DROP : Journal.Kind.DROP;
    }
}
