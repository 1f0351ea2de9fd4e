package muslin.cluster.roce;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import muslin.cluster.Host;
import muslin.wire.Addressing;
import muslin.wire.Framing;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import muslin.wire.ib.Gid;
import muslin.wire.roce.IpGids;
import muslin.wire.roce.RoceCodec;
import muslin.wire.roce.RoceFraming;
import org.jspecify.annotations.Nullable;

/**
 * One IP subnet on switched Ethernet. Inside the model a LID stands for a MAC address: switches forward by it, resolving
 * a GID to it stands for ARP, and no program ever sees it.
 */
public final class Ethernet implements Addressing {
    /** A port's GIDs are its link-local IPv6 address and its IPv4 address, in Soft-RoCE's order. */
    public static final int IPV4_GID = 1;

    /** Linux takes a packet's hop limit from its own route, whatever the program asks for. */
    public static final int HOP_LIMIT = 64;

    /** The switches flood all groups alike. */
    static final int FLOOD_LID = Lrh.LAST_UNICAST_LID + 1;

    private static final int CAME_BY_IPV6 = 1;
    private static final int CAME_BY_IPV4 = 2;

    /** A host's port, and the network interface that has its address. */
    public record Station(Host host, PortAddress port, String interfaceName) {
        public int ipv4() {
            return (int) port.guid(IPV4_GID);
        }
    }

    private final RoceFraming framing = new RoceFraming();
    private final Map<Integer, Station> byLid = new HashMap<>();
    private final Map<Gid, Station> byGid = new HashMap<>();
    private Runnable startFlooding = () -> {};
    private @Nullable Uplink outside;

    Ethernet() {}

    /** That of a RoCE fabric's port. */
    public static Ethernet of(PortAddress port) {
        return (Ethernet) port.addressing();
    }

    /** The action runs whenever a group is about to be used. */
    void floodBy(Runnable action) {
        startFlooding = action;
    }

    void openTo(Uplink network) {
        outside = network;
    }

    void forgetStations() {
        byGid.clear();
    }

    void add(Station station, int ipv4) {
        PortAddress port = station.port;
        port.setAlias(IPV4_GID, IpGids.suffixOf(ipv4));
        byLid.put(port.lid(), station);
        byGid.put(Gid.of(port), station);
        byGid.put(IpGids.of(ipv4), station);
    }

    public Station stationOf(PortAddress port) {
        return requireNonNull(byGid.get(IpGids.of((int) port.guid(IPV4_GID))));
    }

    public @Nullable Station stationAt(Gid gid) {
        return byGid.get(gid);
    }

    /** Whether a cabled port, or a peer on the real network, has the address. */
    public boolean reaches(Gid gid) {
        return lidOf(gid) != 0;
    }

    private int lidOf(Gid gid) {
        Station station = byGid.get(gid);
        if (station != null) {
            return station.port.lid();
        }
        return outside != null && IpGids.isIpv4(gid.prefix(), gid.guid()) ? outside.lidOf((int) gid.guid()) : 0;
    }

    /** Why an address that is not reached is not. */
    public String whyUnreached(Gid gid) {
        String address = IpGids.text(gid.prefix(), gid.guid());
        if (outside == null) {
            return "no host of this fabric has the address " + address;
        }
        return IpGids.isIpv4(gid.prefix(), gid.guid())
                ? address + " is not among the addresses given with --peer"
                : "the real network is reached by IPv4 alone, at GID index " + IPV4_GID + ", and not at " + address;
    }

    @Override
    public Framing framing() {
        return framing;
    }

    @Override
    public long prefixOf(PortAddress port, int gidIndex) {
        return gidIndex == IPV4_GID ? 0 : port.prefix();
    }

    @Override
    public void finishGlobal(Packet packet) {
        RoceCodec.measure(packet);
    }

    @Override
    public Route resolve(Route asked, PortAddress from) throws NoRouteException {
        Route.Global global = asked.global();
        if (global == null) {
            throw new NoRouteException(
                    false, "RoCE has no LIDs: set is_global, the peer's GID, and sgid_index " + IPV4_GID + " for IPv4");
        }
        var gid = new Gid(global.prefix(), global.guid());
        boolean ipv4 = IpGids.isIpv4(gid.prefix(), gid.guid());
        if (ipv4 != (global.sgidIndex() == IPV4_GID)) {
            throw new NoRouteException(
                    false,
                    "the dgid %s is an IPv%d address, and the GID at sgid_index %d is not"
                            .formatted(IpGids.text(gid.prefix(), gid.guid()), ipv4 ? 4 : 6, global.sgidIndex()));
        }
        int lid = IpGids.isMulticast(gid.prefix(), gid.guid()) ? groupLid(gid.prefix(), gid.guid(), 0) : lidOf(gid);
        if (lid == 0) {
            throw new NoRouteException(true, whyUnreached(gid));
        }
        return new Route(
                asked.port(),
                lid,
                asked.sl(),
                0,
                asked.staticRate(),
                new Route.Global(
                        gid.prefix(),
                        gid.guid(),
                        global.sgidIndex(),
                        global.trafficClass(),
                        global.flowLabel(),
                        HOP_LIMIT));
    }

    @Override
    public Route routeBetween(PortAddress from, PortAddress to, int sl) {
        return new Route(from.port(), 0, sl, 0, 0, new Route.Global(0, to.guid(IPV4_GID), IPV4_GID, 0, 0, HOP_LIMIT));
    }

    @Override
    public int groupLid(long prefix, long suffix, int askedLid) {
        if (!IpGids.isMulticast(prefix, suffix)) {
            return 0;
        }
        startFlooding.run();
        return FLOOD_LID;
    }

    @Override
    public int shownLid(int lid) {
        return 0;
    }

    /** Mellanox's adapters give the IP version in its place, and UCX drops datagrams that come without. */
    @Override
    public int shownSl(Packet packet) {
        return RoceCodec.isIpv4(packet) ? CAME_BY_IPV4 : CAME_BY_IPV6;
    }

    @Override
    public String nameOf(int lid) {
        Station station = byLid.get(lid);
        if (station != null) {
            return IpGids.text(station.ipv4());
        }
        return Lrh.isMulticast(lid) ? "a multicast group" : outside != null ? outside.nameOf(lid) : "no IP address";
    }

    @Override
    public void putNetworkHeader(Packet packet, byte[] into) {
        RoceCodec.putNetworkHeader(packet, into);
    }

    @Override
    public Map<String, Long> counters(PortAddress port) {
        return outside != null && byLid.containsKey(port.lid()) ? outside.counts() : Map.of();
    }
}
