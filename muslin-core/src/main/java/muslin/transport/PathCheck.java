package muslin.transport;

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
            return inPartition(packet, from, attributes.pkeyIndex)
                    && from.address().port() == attributes.port;
        }
        boolean migrationRequested = Bth.MIGRATED.isSet(packet.headers, packet.bthAt());
        if (migrationRequested && attributes.migration == Migration.ARMED) {
            Route route = attributes.alternateRoute;
            boolean fits = fits(packet, from, route, route.port(), attributes.alternatePkeyIndex);
            if (fits) {
                qp.migrate();
            }
            return fits;
        }
        boolean fits = fits(packet, from, attributes.route, attributes.port, attributes.pkeyIndex);
        if (fits && !migrationRequested && attributes.migration == Migration.REARM) {
            attributes.migration = Migration.ARMED;
        }
        return fits;
    }

    private static boolean fits(Packet packet, TransportPort from, Route route, int port, int pkeyIndex) {
        return gidsFit(packet, from.address(), route.global())
                && inPartition(packet, from, pkeyIndex)
                && packet.slid() == route.dlid()
                && from.address().port() == port;
    }

    private static boolean gidsFit(Packet packet, PortAddress own, Route.@Nullable Global peer) {
        if (peer == null || !packet.isGlobal()) {
            return peer == null && !packet.isGlobal();
        }
        byte[] headers = packet.headers;
        return Grh.DESTINATION_GUID.get(headers, Lrh.BYTES) == own.guid(peer.sgidIndex())
                && prefixFits(Grh.DESTINATION_PREFIX.get(headers, Lrh.BYTES), own.prefix())
                && Grh.SOURCE_GUID.get(headers, Lrh.BYTES) == peer.guid()
                && prefixFits(Grh.SOURCE_PREFIX.get(headers, Lrh.BYTES), peer.prefix());
    }

    private static boolean prefixFits(long prefix, long expected) {
        return prefix == expected || prefix == Grh.LINK_LOCAL_PREFIX;
    }

    private static boolean inPartition(Packet packet, TransportPort from, int pkeyIndex) {
        boolean matches = Pkey.matches(
                Bth.PKEY.get(packet.headers, packet.bthAt()), from.address().pkey(pkeyIndex));
        if (!matches) {
            from.address().countPkeyViolation(packet);
            from.counters().increment(TransportCounter.PKT_DROPS);
        }
        return matches;
    }
}
