package muslin.sm;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.wire.Mtu;
import muslin.wire.PortAddress;
import muslin.wire.ib.Gid;
import org.jspecify.annotations.Nullable;

/** What the administrator looks up: end ports by GID or LID, and how fast the routes between them are. */
final class Subnet {
    /** An end port and its node. */
    record Station(Node node, PortAddress address) {}

    static final int MTU = Mtu.MAX_CODE;

    /** The time-out code for a packet's life, a little over a second. It is OpenSM's default. */
    static final int PACKET_LIFETIME = 18;

    /** The rates that records can name, in Gb/s, by their codes. */
    private static final double[] RATES = {
        0, 0, 2.5, 10, 30, 5, 20, 40, 60, 80, 120, 14, 56, 112, 168, 25, 100, 200, 300, 28, 50, 400, 600, 800, 1200
    };

    private static final int SLOWEST_RATE = 2;
    private static final int MAX_HOPS = 64;

    private final List<Node> nodes;
    private final Map<Long, Station> byGuid = new HashMap<>();

    Subnet(List<Node> nodes) {
        this.nodes = nodes;
    }

    @Nullable
    Station find(Gid gid) {
        Station station = stations().get(gid.guid());
        return station != null && station.address.prefix() == gid.prefix() ? station : null;
    }

    @Nullable
    Station find(int lid) {
        return stations().values().stream()
                .filter(station -> lid != 0 && station.address.owns(lid))
                .findAny()
                .orElse(null);
    }

    private Map<Long, Station> stations() {
        if (byGuid.isEmpty()) {
            for (Node node : nodes) {
                for (EndPort port : node.endPorts()) {
                    byGuid.put(port.address().guid(), new Station(node, port.address()));
                }
            }
        }
        return byGuid;
    }

    /** The rate code of the slowest link that the switches' tables lead over, or 0 if they do not lead there. */
    int rate(Station from, Station to, int dlid) {
        if (from.equals(to)) {
            return rate(from);
        }
        double gbps = Double.MAX_VALUE;
        Node at = from.node;
        int out = at instanceof Switch relay ? relay.route(dlid) : from.address.port();
        for (int hop = 0; hop < MAX_HOPS && at.hasPort(out); hop++) {
            Port link = at.port(out);
            Port far = link.peer();
            if (far == null || link.state() != PortState.ACTIVE) {
                return 0;
            }
            gbps = Math.min(gbps, link.rate().nominalGbps());
            at = far.node();
            if (at.equals(to.node) && (at instanceof Switch || far.number() == to.address.port())) {
                return rateCode(gbps);
            }
            out = at instanceof Switch relay ? relay.route(dlid) : Switch.NO_ROUTE;
        }
        return 0;
    }

    /** The rate code of the station's own link. A switch's port 0 has none, and takes that of port 1. */
    static int rate(Station station) {
        return rateCode(
                station.node.port(Math.max(1, station.address.port())).rate().nominalGbps());
    }

    private static int rateCode(double gbps) {
        int best = SLOWEST_RATE;
        for (int code = best; code < RATES.length; code++) {
            best = RATES[code] <= gbps && RATES[code] > RATES[best] ? code : best;
        }
        return best;
    }
}
