package muslin.sm;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import muslin.fabric.EndPort;
import muslin.fabric.LaneMap;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.wire.Mtu;
import muslin.wire.Pkey;
import muslin.wire.PortAddress;
import muslin.wire.ib.Gid;
import org.jspecify.annotations.Nullable;

/** What the administrator looks up: end ports by GID or LID, and what the routes between them can carry. */
final class Subnet {
    /** An end port and its node. */
    record Station(Node node, EndPort port) {
        PortAddress address() {
            return port.address();
        }

        /** A switch's port 0 has no link, and takes that of port 1. */
        Port link() {
            return node.port(Math.max(1, address().port()));
        }

        /** A key of this port's that lets it talk to the other, or 0. */
        int sharedKey(Station other) {
            for (int index = 0; index < PortAddress.PKEYS; index++) {
                int pkey = address().pkey(index);
                if (pkey != 0 && other.address().pkeyIndexOf(pkey) >= 0) {
                    return pkey;
                }
            }
            return 0;
        }

        /** This port's own key in the partition, as a full member if it is one; or 0. */
        int keyIn(int partition) {
            int index = address().pkeyIndexOf(partition & ~Pkey.FULL_MEMBER);
            index = index < 0 ? address().pkeyIndexOf(partition | Pkey.FULL_MEMBER) : index;
            return index < 0 ? 0 : address().pkey(index);
        }
    }

    /** The least MTU and rate along a route, as codes. */
    record Capacity(int mtu, int rate) {}

    /** The time-out code for a packet's life, a little over a second. It is OpenSM's default. */
    static final int PACKET_LIFETIME = 18;

    /** The rates that records can name, in Gb/s, by their codes. */
    private static final double[] GBPS = {
        0, 0, 2.5, 10, 30, 5, 20, 40, 60, 80, 120, 14, 56, 112, 168, 25, 100, 200, 300, 28, 50, 400, 600, 800, 1200
    };

    private static final int SLOWEST_RATE = 2;
    private static final int MAX_HOPS = 64;

    static final Selector.Scale RATES = new Selector.Scale(IntStream.range(SLOWEST_RATE, GBPS.length)
            .boxed()
            .sorted(Comparator.comparingDouble(code -> GBPS[code]))
            .toList());

    private final List<Node> nodes;
    private final EndPort home;
    private final List<Station> stations = new ArrayList<>();

    // Addresses can change, so what these remember is checked before it is used.
    private final Map<Long, Station> byGuid = new HashMap<>();
    private final Map<Integer, Station> byLid = new HashMap<>();

    Subnet(List<Node> nodes, EndPort home) {
        this.nodes = nodes;
        this.home = home;
    }

    List<Station> stations() {
        if (stations.isEmpty()) {
            nodes.forEach(node -> node.endPorts().forEach(port -> stations.add(new Station(node, port))));
        }
        return stations;
    }

    /** Where the manager lives. */
    Station home() {
        return requireNonNull(find(Gid.of(home.address())));
    }

    @Nullable
    Station find(Gid gid) {
        return find(byGuid, gid.guid(), address -> address.guid() == gid.guid() && address.prefix() == gid.prefix());
    }

    @Nullable
    Station find(int lid) {
        return find(byLid, lid, address -> lid != 0 && address.owns(lid));
    }

    private <K> @Nullable Station find(Map<K, Station> known, K key, Predicate<PortAddress> fits) {
        return known.compute(
                key,
                (_, last) -> last != null && fits.test(last.address())
                        ? last
                        : stations().stream()
                                .filter(station -> fits.test(station.address()))
                                .findAny()
                                .orElse(null));
    }

    /** Whether the manager reaches the port, and the asker shares a partition with it. */
    boolean isVisible(Station station, Station asker) {
        int lid = station.address().lid();
        return lid != 0
                && (station.equals(asker) || asker.sharedKey(station) != 0)
                && trace(home(), station, lid, -1) != null;
    }

    /** Follows the switches' tables. Null if they do not lead there, or if a port on the way has no lane for the SL. */
    @Nullable
    Capacity trace(Station from, Station to, int dlid, int sl) {
        if (from.equals(to)) {
            return capacity(from);
        }
        double gbps = Double.MAX_VALUE;
        int mtu = Mtu.MAX_CODE;
        Node at = from.node;
        int in = 0;
        int out =
                at instanceof Switch relay ? relay.route(dlid) : from.address().port();
        for (int hop = 0; hop < MAX_HOPS && at.hasPort(out); hop++) {
            Port link = at.port(out);
            Port far = link.peer();
            if (far == null
                    || link.state() != PortState.ACTIVE
                    || (sl >= 0 && link.laneMap().laneOf(in, sl) == LaneMap.NO_LANE)) {
                return null;
            }
            gbps = Math.min(gbps, link.rate().nominalGbps());
            mtu = Math.min(mtu, mtu(link));
            at = far.node();
            in = far.number();
            if (at.equals(to.node)
                    && (at instanceof Switch || in == to.address().port())) {
                return new Capacity(mtu, rateCode(gbps));
            }
            out = at instanceof Switch relay ? relay.route(dlid) : Switch.NO_ROUTE;
        }
        return null;
    }

    /** That of the station's own link. */
    static Capacity capacity(Station station) {
        return new Capacity(mtu(station.link()), rateCode(station.link().rate().nominalGbps()));
    }

    /** What every adapter that is up can take. */
    Capacity commonCapacity() {
        double gbps = Double.MAX_VALUE;
        int mtu = Mtu.MAX_CODE;
        for (Station station : stations()) {
            if (station.address().port() != 0 && station.link().state() == PortState.ACTIVE) {
                gbps = Math.min(gbps, station.link().rate().nominalGbps());
                mtu = Math.min(mtu, mtu(station.link()));
            }
        }
        return new Capacity(mtu, rateCode(gbps));
    }

    private static int mtu(Port link) {
        return Math.min(link.rules().mtuCode(), Mtu.MAX_CODE);
    }

    private static int rateCode(double gbps) {
        int best = SLOWEST_RATE;
        for (int code = best; code < GBPS.length; code++) {
            best = GBPS[code] <= gbps && GBPS[code] > GBPS[best] ? code : best;
        }
        return best;
    }
}
