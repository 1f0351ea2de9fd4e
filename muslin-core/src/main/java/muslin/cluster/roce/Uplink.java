package muslin.cluster.roce;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import muslin.adapter.AdapterPort;
import muslin.cluster.Cluster;
import muslin.cluster.Host;
import muslin.engine.Cause;
import muslin.engine.Counters;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.wire.Framing;
import muslin.wire.Lrh;
import muslin.wire.Mtu;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.roce.Datagram;
import muslin.wire.roce.IpGids;
import muslin.wire.roce.RoceCodec;

/** The model's end of a UDP socket: the router of a {@link UdpPlan}'s topology, through which all peers are reached. */
public final class Uplink {
    /** The host and the router have those before it. */
    private static final int FIRST_PEER_LID = 3;

    /** What Linux allows for the headers when it derives a RoCE MTU from an interface's. */
    private static final int HEADER_BYTES = 96;

    /** What Linux charges a socket's buffer for a datagram, beyond its size rounded up to a power of two. */
    private static final int BOOKKEEPING_BYTES = 512;

    /** A link of the default speed takes this long for a quarter of the largest window. */
    private static final long LONGEST_ACK_DELAY_PS = 20 * Engine.MICROSECOND;

    private final Engine engine;
    private final PacketPool packets;
    private final UdpPlan plan;
    private final Host host;
    private final AdapterPort hostPort;
    private final AdapterPort router;
    private final Ethernet ethernet;
    private final RoceCodec codec = new RoceCodec();
    private final Counters<UdpCounter> counters = new Counters<>(UdpCounter.values().length);

    /** The peer that last had each LID. Peers that share one are still told apart by their GIDs. */
    private final int[] peerOfLid = new int[Lrh.LAST_UNICAST_LID + 1];

    private int bufferPackets;

    public Uplink(Cluster cluster, UdpPlan plan) {
        this.plan = plan;
        engine = cluster.engine();
        packets = cluster.packets();
        host = cluster.hosts().getFirst();
        hostPort = host.adapter().endPort(1);
        router = (AdapterPort) requireNonNull(hostPort.link().peer()).endPort();
        ethernet = Ethernet.of(hostPort.address());
        ethernet.openTo(this);
    }

    /** Makes the host's port stand for an interface of the machine's. */
    public void nameInterface(String name) {
        ethernet.add(new Ethernet.Station(host, hostPort.address(), name), plan.address());
    }

    /** Fits the port's MTU to the interface's, and RC's window to the socket's receive buffer. */
    public void fit(int interfaceMtu, int bufferBytes) {
        int code = Mtu.MAX_CODE;
        while (code > 1 && Mtu.bytes(code) + HEADER_BYTES > interfaceMtu) {
            code--;
        }
        hostPort.link().rules().setMtuCode(code);
        bufferPackets = bufferBytes / (2 * Mtu.bytes(code) + BOOKKEEPING_BYTES);
        host.adapter().transport().expectRealPeers(bufferPackets);
    }

    /** The time of a quarter of a peer's window, so that the peer never stands still for it. */
    public long longestAckDelayPs() {
        return Math.min(LONGEST_ACK_DELAY_PS, bufferPackets / 4 * packetTimePs());
    }

    /** The outlet takes over the packets for the peers. Each holds its credits until {@link #dequeue}. */
    public void drainTo(Packet.Receiver outlet) {
        router.divertTo(packet -> {
            if (Lrh.isMulticast(packet.dlid())) {
                router.link().lose(packet, Cause.of("multicast does not reach the real network"));
            } else {
                outlet.arrive(packet);
            }
        });
    }

    public void dequeue(Packet packet) {
        router.link().freeBuffer(packet, engine.nowPs());
    }

    /** The caller still owns the packet. */
    public void noteUnsent(Packet packet, Cause cause) {
        counters.increment(UdpCounter.UDP_XMIT_ERRORS);
        engine.journal().addSetback(Journal.Kind.DROP, router.place(), packet.flow(), cause);
    }

    public void noteOverflows(int datagrams) {
        counters.add(UdpCounter.UDP_RCV_OVERFLOWS, datagrams);
        engine.journal()
                .add(
                        Journal.Kind.DROP,
                        host.name(),
                        0,
                        Cause.of(
                                "the kernel dropped datagrams at the UDP socket; if its buffer is full, raise net.core.rmem_max"));
    }

    /** Whether few enough packets wait for the host's link. */
    public boolean hasRoom() {
        return router.hasSendBuffer();
    }

    /** How long the host's link takes for the largest packet. */
    public long packetTimePs() {
        return router.link().rate().wireTimePs(Mtu.bytes(hostPort.link().rules().mtuCode()));
    }

    /** Sends the host the packet in a peer's datagram, or counts why there is none. */
    public void accept(Datagram datagram) {
        int lid = lidOf(datagram.source);
        if (lid == 0) {
            refuse(UdpCounter.UDP_RCV_FOREIGN, datagram, "its sender is not among the addresses given with --peer");
            return;
        }
        try {
            Packet packet = codec.decodeDatagram(datagram, packets);
            Lrh.SLID.set(packet.headers, 0, lid);
            Lrh.DLID.set(packet.headers, 0, hostPort.address().lid());
            router.sendAtOnce(packet);
        } catch (Framing.MalformedException damage) {
            if (damage.failedCrc()) {
                refuse(
                        UdpCounter.UDP_RCV_BAD_ICRC,
                        datagram,
                        "its ICRC is wrong: it is damaged or no RoCE packet, or NAT has changed its addresses or ports");
            } else {
                refuse(UdpCounter.UDP_RCV_MALFORMED, datagram, "it is " + damage.getMessage());
            }
        }
    }

    /** Unlike a string, it lets the journal count like drops from all senders as one. */
    private record Sender(int ipv4) {
        @Override
        public String toString() {
            return IpGids.text(ipv4);
        }
    }

    private void refuse(UdpCounter counter, Datagram datagram, String reason) {
        counters.increment(counter);
        engine.journal()
                .add(
                        Journal.Kind.DROP,
                        host.name(),
                        0,
                        Cause.of(
                                "a datagram of %d bytes came from %s, and %s",
                                datagram.length, new Sender(datagram.source), reason));
    }

    /** 0 unless the address is a peer's. */
    int lidOf(int ipv4) {
        if (!plan.hasPeer(ipv4)) {
            return 0;
        }
        int lid = FIRST_PEER_LID + Integer.remainderUnsigned(ipv4, peerOfLid.length - FIRST_PEER_LID);
        peerOfLid[lid] = ipv4;
        return lid;
    }

    String nameOf(int lid) {
        return lid < FIRST_PEER_LID || lid >= peerOfLid.length ? "the real network" : IpGids.text(peerOfLid[lid]);
    }

    Map<String, Long> counts() {
        var counts = new LinkedHashMap<String, Long>();
        for (UdpCounter counter : UdpCounter.values()) {
            counts.put(counter.name().toLowerCase(Locale.ROOT), counters.get(counter));
        }
        return counts;
    }
}
