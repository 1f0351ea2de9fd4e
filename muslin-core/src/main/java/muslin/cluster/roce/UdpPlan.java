package muslin.cluster.roce;

import java.util.List;
import java.util.Map;
import muslin.cluster.Topology;

/** A host on the real network: the machine's address that it takes, and the only addresses that it talks to. */
public record UdpPlan(int address, List<Ipv4Range> peers) {
    private static final Ipv4Range LOOPBACK = Ipv4Range.parse("127.0.0.0/8");
    private static final Ipv4Range MULTICAST_AND_BEYOND = Ipv4Range.parse("224.0.0.0/3");
    private static final int LOCALHOST = 0x7F00_0001;

    /** Locally administered. The address follows, so that hosts on different machines differ. */
    private static final long GUIDS = 0x024D_5600_0000_0000L;

    public UdpPlan {
        peers = List.copyOf(peers);
    }

    public static int parseAddress(String text) {
        int address = Ipv4Range.parseAddress(text);
        if (address == 0 || MULTICAST_AND_BEYOND.contains(address)) {
            throw new IllegalArgumentException(
                    text + " is no host's address: give the one that the peers know this machine by");
        }
        if (address == LOCALHOST) {
            throw new IllegalArgumentException(
                    "rdma_cm takes 127.0.0.1 for its own host: give another, such as 127.0.0.2");
        }
        return address;
    }

    public boolean isLoopback() {
        return LOOPBACK.contains(address);
    }

    public boolean hasPeer(int ipv4) {
        for (int i = 0; i < peers.size(); i++) {
            if (peers.get(i).contains(ipv4)) {
                return true;
            }
        }
        return false;
    }

    /** One host, cabled to a router that stands for the socket. */
    public Topology topology() {
        long guid = GUIDS | Integer.toUnsignedLong(address) << 8;
        return new Topology(
                List.of(node(Topology.Kind.ADAPTER, 1, guid), node(Topology.Kind.ROUTER, 0, guid + 0x10)),
                List.of(new Topology.Cable(new Topology.End(0, 1), new Topology.End(1, 1), null)),
                Map.of());
    }

    private static Topology.NodePlan node(Topology.Kind kind, int host, long guid) {
        return new Topology.NodePlan(
                kind, host, null, null, Topology.Identity.of(guid), 1, List.of(new Topology.Address(guid + 1, 0, 0)));
    }
}
