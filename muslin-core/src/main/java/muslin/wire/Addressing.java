package muslin.wire;

import java.util.Map;

/** How the ports of one fabric find and name each other, and frame their packets. The defaults are InfiniBand's. */
public interface Addressing {
    Addressing INFINIBAND = new Addressing() {};

    /** An address vector that leads nowhere. */
    final class NoRouteException extends Exception {
        private static final long serialVersionUID = 1;

        private final boolean wellFormed;

        public NoRouteException(boolean wellFormed, String cause) {
            super(cause, null, false, false);
            this.wellFormed = wellFormed;
        }

        /** Whether its only fault is that nobody has the address. */
        public boolean isWellFormed() {
            return wellFormed;
        }
    }

    default Framing framing() {
        return PacketCodec.FRAMING;
    }

    /** The upper half of one of the port's GIDs. */
    default long prefixOf(PortAddress port, int gidIndex) {
        return port.prefix();
    }

    /** The last step in addressing a packet that has a GRH. */
    default void finishGlobal(Packet packet) {}

    /** The route that packets take when a program asks for this one. */
    default Route resolve(Route asked, PortAddress from) throws NoRouteException {
        return asked;
    }

    /** What a program that knows both ports would ask for. */
    default Route routeBetween(PortAddress from, PortAddress to, int sl) {
        return Route.local(from.port(), to.lid(), sl);
    }

    /** The LID that a group's packets have when a program asks for this one; 0 if the GID is no group's. */
    default int groupLid(long prefix, long suffix, int askedLid) {
        return prefix >>> 56 == 0xFF ? askedLid : 0;
    }

    /** What programs and users are told where a LID belongs. */
    default int shownLid(int lid) {
        return lid;
    }

    /** What a receive's completion gives as the packet's SL. */
    default int shownSl(Packet packet) {
        return packet.sl();
    }

    /** What users call the port that has the LID. */
    default String nameOf(int lid) {
        return "LID " + lid;
    }

    /** The 40 bytes that a receive gets before a datagram that has a GRH. */
    default void putNetworkHeader(Packet packet, byte[] into) {
        System.arraycopy(packet.headers, Lrh.BYTES, into, 0, Grh.BYTES);
    }

    /** The counters that the port has beyond the usual ones. */
    default Map<String, Long> counters(PortAddress port) {
        return Map.of();
    }
}
