package muslin.mgmt;

import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.wire.Deth;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.Packet;
import muslin.wire.ib.DirectedRoute;
import muslin.wire.ib.NodeInfo;
import muslin.wire.ib.Notice;

/** How a dialect words the traps of one end port. Each description goes into a trap that {@link #blank} has made. */
public interface Notices {
    /** A whole MAD, with the part that all notices have. */
    byte[] blank(int type, int number, long transaction);

    /** Whether the dialect has a trap for a link that goes on at another width. */
    boolean tellsOfWidths();

    /** For the traps that only name their sender. */
    void describeSender(byte[] trap);

    void describeCapabilities(byte[] trap);

    void describePort(byte[] trap, Port at);

    /** The SMP has lacked the M_Key. */
    void describeSmp(byte[] trap, Mad smp);

    /** The port has refused this key of the packet's. */
    void describePacket(byte[] trap, Packet packet, int key);

    /** A port of the switch has stopped the packet. */
    void describeRelayed(byte[] trap, Port at, Packet packet);

    static int nodeType(Node node) {
        if (node instanceof Switch) {
            return NodeInfo.TYPE_SWITCH;
        }
        return node.isRouter() ? NodeInfo.TYPE_ROUTER : NodeInfo.TYPE_ADAPTER;
    }

    /** Only a datagram names its sender. */
    static int sourceQpn(Packet packet) {
        return packet.opcode().extensions().contains(Deth.LAYOUT)
                ? Deth.SOURCE_QPN.get(packet.headers, packet.extensionAt())
                : 0;
    }

    /** Copies the source's GID and the destination's, if the packet has them. */
    static void putGids(Packet packet, byte[] trap, int at) {
        if (packet.isGlobal()) {
            int gidsAt = Grh.SOURCE_PREFIX.bit() / 8;
            System.arraycopy(packet.headers, Lrh.BYTES + gidsAt, trap, at, Grh.BYTES - gidsAt);
        }
    }

    /** Copies as much of a directed SMP's way back as a notice has room for, and returns its hops. */
    static int putReturnPath(Mad smp, byte[] trap, int at) {
        int hops = Math.min(smp.get(Mad.HOP_COUNT), Notice.OfSmp.RETURN_PATH_BYTES - 1);
        System.arraycopy(smp.bytes(), DirectedRoute.Form.of(smp.bytes()).returnPathAt(), trap, at, hops + 1);
        return hops;
    }
}
