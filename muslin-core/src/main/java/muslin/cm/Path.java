package muslin.cm;

import muslin.wire.PortAddress;
import muslin.wire.Route;
import muslin.wire.ib.Gid;
import muslin.wire.ib.McMemberRecord;
import muslin.wire.ib.PathRecord;

/** The way from a port to another, or to a multicast group. The MTU, rate and packet lifetime are codes. */
public record Path(
        Gid source,
        Gid destination,
        int slid,
        int dlid,
        int flowLabel,
        int hopLimit,
        int trafficClass,
        int pkey,
        int sl,
        int mtu,
        int rate,
        int lifetime) {

    public static Path ofPathRecord(byte[] bytes, int at) {
        return new Path(
                PathRecord.SGID.get(bytes, at),
                PathRecord.DGID.get(bytes, at),
                PathRecord.SLID.get(bytes, at),
                PathRecord.DLID.get(bytes, at),
                PathRecord.FLOW_LABEL.get(bytes, at),
                PathRecord.HOP_LIMIT.get(bytes, at),
                PathRecord.TRAFFIC_CLASS.get(bytes, at),
                PathRecord.PKEY.get(bytes, at),
                PathRecord.SL.get(bytes, at),
                PathRecord.MTU.get(bytes, at),
                PathRecord.RATE.get(bytes, at),
                // The record has six bits for it, but an ACK time-out, which is one more, has five.
                Math.min(PathRecord.LIFETIME.get(bytes, at), 30));
    }

    static Path ofMemberRecord(byte[] bytes, int at, int slid) {
        return new Path(
                McMemberRecord.PORT_GID.get(bytes, at),
                McMemberRecord.MGID.get(bytes, at),
                slid,
                McMemberRecord.MLID.get(bytes, at),
                McMemberRecord.FLOW_LABEL.get(bytes, at),
                McMemberRecord.HOP_LIMIT.get(bytes, at),
                McMemberRecord.TRAFFIC_CLASS.get(bytes, at),
                McMemberRecord.PKEY.get(bytes, at),
                McMemberRecord.SL.get(bytes, at),
                McMemberRecord.MTU.get(bytes, at),
                McMemberRecord.RATE.get(bytes, at),
                McMemberRecord.LIFETIME.get(bytes, at));
    }

    public Route route(PortAddress from) {
        Route.Global global = hopLimit > 0 || destination.isMulticast()
                ? new Route.Global(
                        destination.prefix(),
                        destination.guid(),
                        from.gidIndexOf(source.guid()),
                        trafficClass,
                        flowLabel,
                        hopLimit)
                : null;
        return new Route(from.port(), dlid, sl, from.pathBits(slid), rate, global);
    }

    /** The time-out code that covers the way there and back. */
    int roundTrip() {
        return lifetime + 1;
    }
}
