package muslin.transport;

import static java.util.Objects.requireNonNull;

import java.util.List;
import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.text.Times;
import muslin.wire.Addressing;
import muslin.wire.Bth;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import org.jspecify.annotations.Nullable;

/** One adapter's regions and queue pairs. */
public final class Transport {
    final Engine engine;
    final PacketPool packets;
    final Dma dma;

    private final List<? extends TransportPort> ports;
    /** Room for the header that a datagram's receive starts with. */
    final byte[] networkHeader = new byte[Grh.BYTES];

    /** Null while all peers are in the model. */
    @Nullable
    RealPeers realPeers;

    private final MemoryKeys keys;
    private final MulticastGroups groups = new MulticastGroups();
    private final KeyTable<QueuePair> queuePairs;
    private final Graveyard destroyed;

    /** The salt varies keys and QP numbers from one adapter to the next. */
    public Transport(Engine engine, PacketPool packets, Dma dma, List<? extends TransportPort> ports, int salt) {
        this.engine = engine;
        this.packets = packets;
        this.dma = dma;
        this.ports = ports;
        keys = new MemoryKeys(engine, dma, ~salt);
        destroyed = new Graveyard(engine);
        queuePairs = new KeyTable<>("queue pairs", Limits.QUEUE_PAIR_SLOTS, salt);
    }

    public MemoryKeys keys() {
        return keys;
    }

    /** For the connections made from now on. A peer's buffer is taken to hold so many packets. */
    public void expectRealPeers(int bufferPackets) {
        realPeers = new RealPeers(engine, bufferPackets);
    }

    public MulticastGroups groups() {
        return groups;
    }

    public QueuePair createQp(QpConfig config) throws VerbsException {
        config.capacity().check();
        QueuePair qp = queuePairs.add(number -> new QueuePair(number, this, config));
        config.shared().forEach(Shared::addUser);
        return qp;
    }

    public void destroy(QueuePair qp) {
        qp.reset();
        queuePairs.remove(qp.number());
        destroyed.bury(qp.number());
        groups.detachAll(qp);
        qp.config().shared().forEach(Shared::removeUser);
    }

    /** The route that packets take when a program asks for this one. */
    public Route resolve(Route route) throws VerbsException {
        Route.Global global = route.global();
        checkPort("ah_attr.port_num", route.port());
        VerbsException.require(route.sl() >>> 4 == 0, "the SL is above 15");
        VerbsException.require(
                global == null || port(route.port()).address().hasGid(global.sgidIndex()), "no GID has that index");
        PortAddress from = port(route.port()).address();
        try {
            return from.addressing().resolve(route, from);
        } catch (Addressing.NoRouteException refusal) {
            throw new VerbsException(
                    refusal.isWellFormed() ? VerbsException.Reason.UNREACHABLE : VerbsException.Reason.INVALID,
                    requireNonNull(refusal.getMessage()));
        }
    }

    /** Hands an arrived packet to its QP. The caller still owns it. */
    public void receive(Packet packet, TransportPort from) {
        int qpn = Bth.DESTINATION_QPN.get(packet.headers, packet.bthAt());
        QueuePair qp = Lrh.isMulticast(packet.dlid()) ? null : queuePairs.get(qpn);
        List<QueuePair> audience = qpn == MulticastGroups.QPN ? groups.audience(packet) : List.of();
        if (qp != null) {
            deliver(packet, qp, from);
        } else if (audience.isEmpty()) {
            from.counters().increment(TransportCounter.PKT_DROPS);
            explainUnaddressed(packet, from);
        }
        for (int i = 0; i < audience.size(); i++) {
            deliver(packet, audience.get(i), from);
        }
    }

    /** Packets that are late for a QP or a group are normal when programs end. */
    private void explainUnaddressed(Packet packet, TransportPort from) {
        int qpn = packet.destinationQpn();
        Times.Span age = destroyed.age(qpn);
        boolean multicast = Lrh.isMulticast(packet.dlid());
        engine.journal()
                .addSetback(
                        age != null || multicast ? Journal.Kind.ROUTINE_DROP : Journal.Kind.DROP,
                        from.place(),
                        packet.flow(),
                        multicast
                                ? Cause.of("no QP is attached to that multicast group")
                                : age != null
                                        ? Cause.of("QP %#x was destroyed %s earlier, or its process ended", qpn, age)
                                        : Cause.of(
                                                "the adapter has no QP %#x: the QP number or the address is wrong",
                                                qpn));
    }

    /** A packet has come without its payload. The caller still owns it. */
    public void receiveHeader(Packet packet, TransportPort from) {
        QueuePair qp = queuePairs.get(packet.destinationQpn());
        if (qp != null && qp.takes(packet) && PathCheck.admits(qp, packet, from)) {
            qp.service().receiveHeader(packet);
        }
    }

    public @Nullable QueuePair queuePair(int number) {
        return queuePairs.get(number);
    }

    public List<QueuePair> queuePairs() {
        return queuePairs.values();
    }

    /** A stall is no event, so it reaches the journal only when someone looks. */
    public void noteStalls() {
        if (queuePairs.size() > 0) {
            queuePairs().forEach(QueuePair::noteStall);
        }
    }

    /** The code of the largest MTU, which all ports share. */
    int mtuCap() {
        return port(1).address().mtuCap();
    }

    void checkPort(String attribute, int number) throws VerbsException {
        if (!hasPort(number)) {
            throw new VerbsException(
                    VerbsException.Reason.INVALID,
                    "%s is %d, and the adapter's ports count from 1 to %d".formatted(attribute, number, ports.size()));
        }
    }

    private void deliver(Packet packet, QueuePair qp, TransportPort from) {
        dma.makeRoom();
        qp.receive(packet, from);
    }

    public int queuePairCount() {
        return queuePairs.size();
    }

    public boolean hasPort(int number) {
        return number >= 1 && number <= ports.size();
    }

    TransportPort port(int number) {
        return ports.get(number - 1);
    }
}
