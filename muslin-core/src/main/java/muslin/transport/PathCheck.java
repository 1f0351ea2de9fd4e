package muslin.transport;

import muslin.engine.Cause;
import muslin.transport.QpAttributes.Migration;
import muslin.wire.Bth;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import muslin.wire.Pkey;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import org.jspecify.annotations.Nullable;

/** Decides whether a packet came by its QP's path and partition. */
final class PathCheck {
    private PathCheck() {}

    static boolean admits(QueuePair qp, Packet packet, TransportPort from) {
        QpAttributes attributes = qp.attributes;
        if (qp.config().type() == QpType.UD) {
            return inPartition(qp, packet, from, attributes.pkeyIndex) && onPort(qp, packet, from, attributes.port);
        }
        boolean migrationRequested = Bth.MIGRATED.isSet(packet.headers, packet.bthAt());
        if (migrationRequested && attributes.migration == Migration.ARMED) {
            Route route = attributes.alternateRoute;
            boolean fits = fits(qp, packet, from, route, route.port(), attributes.alternatePkeyIndex);
            if (fits) {
                qp.migrate();
            }
            return fits;
        }
        boolean fits = fits(qp, packet, from, attributes.route, attributes.port, attributes.pkeyIndex);
        if (fits && !migrationRequested && attributes.migration == Migration.REARM) {
            attributes.migration = Migration.ARMED;
        }
        return fits;
    }

    private static boolean fits(QueuePair qp, Packet packet, TransportPort from, Route route, int port, int pkeyIndex) {
        if (!gidsFit(packet, from.address(), route.global())) {
            return drop(
                    qp,
                    packet,
                    packet.isGlobal() == (route.global() != null)
                            ? Cause.of(
                                    "the GIDs in the packet's GRH are not those of the path of QP %#x: a dgid is wrong",
                                    qp.number())
                            : Cause.of(
                                    "the two sides disagree on is_global: the path of QP %#x has %s GRH",
                                    qp.number(), packet.isGlobal() ? "no" : "a"));
        }
        if (!inPartition(qp, packet, from, pkeyIndex)) {
            return false;
        }
        if (packet.slid() != route.dlid()) {
            return drop(
                    qp,
                    packet,
                    Cause.of(
                            "the packet came from %s, and the dlid of QP %#x is %d",
                            qp.addressing().nameOf(packet.slid()), qp.number(), route.dlid()));
        }
        return onPort(qp, packet, from, port);
    }

    private static boolean onPort(QueuePair qp, Packet packet, TransportPort from, int port) {
        int arrival = from.address().port();
        return arrival == port
                || drop(
                        qp,
                        packet,
                        Cause.of(
                                "the packet came in by port %d, and QP %#x is on port %d", arrival, qp.number(), port));
    }

    private static boolean drop(QueuePair qp, Packet packet, Cause cause) {
        qp.journal.dropped(packet, cause);
        return false;
    }

    private static boolean gidsFit(Packet packet, PortAddress own, Route.@Nullable Global peer) {
        if (peer == null || !packet.isGlobal()) {
            return peer == null && !packet.isGlobal();
        }
        byte[] headers = packet.headers;
        return Grh.DESTINATION_GUID.get(headers, Lrh.BYTES) == own.guid(peer.sgidIndex())
                && prefixFits(Grh.DESTINATION_PREFIX.get(headers, Lrh.BYTES), own.prefix(peer.sgidIndex()))
                && Grh.SOURCE_GUID.get(headers, Lrh.BYTES) == peer.guid()
                && prefixFits(Grh.SOURCE_PREFIX.get(headers, Lrh.BYTES), peer.prefix());
    }

    private static boolean prefixFits(long prefix, long expected) {
        return prefix == expected || prefix == Grh.LINK_LOCAL_PREFIX;
    }

    private static boolean inPartition(QueuePair qp, Packet packet, TransportPort from, int pkeyIndex) {
        int offered = Bth.PKEY.get(packet.headers, packet.bthAt());
        int own = from.address().pkey(pkeyIndex);
        if (Pkey.matches(offered, own)) {
            return true;
        }
        from.address().countPkeyViolation(packet);
        from.counters().increment(TransportCounter.PKT_DROPS);
        return drop(
                qp,
                packet,
                Cause.of(
                        "the two sides disagree on the P_Key: the packet has %#06x, and QP %#x has %#06x at pkey_index %d%s",
                        offered,
                        qp.number(),
                        own,
                        pkeyIndex,
                        offered == own && own != 0 ? "; one must be a full member" : ""));
    }
}
