package muslin.transport;

import java.util.List;
import muslin.engine.Engine;
import muslin.wire.Bth;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.Route;

/** One adapter's regions and queue pairs. */
public final class Transport {
    final Engine engine;
    final PacketPool packets;
    final Dma dma;

    private final List<? extends TransportPort> ports;
    private final MemoryKeys keys;
    private final MulticastGroups groups = new MulticastGroups();
    private final KeyTable<QueuePair> queuePairs;

    /** The salt varies keys and QP numbers from one adapter to the next. */
    public Transport(Engine engine, PacketPool packets, Dma dma, List<? extends TransportPort> ports, int salt) {
        this.engine = engine;
        this.packets = packets;
        this.dma = dma;
        this.ports = ports;
        keys = new MemoryKeys(dma, salt);
        queuePairs = new KeyTable<>("queue pairs", Limits.QUEUE_PAIRS, salt);
    }

    public MemoryKeys keys() {
        return keys;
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
        groups.detachAll(qp);
        qp.config().shared().forEach(Shared::removeUser);
    }

    public void checkRoute(Route route) throws VerbsException {
        Route.Global global = route.global();
        VerbsException.require(hasPort(route.port()), "the address names a port that the adapter lacks");
        VerbsException.require(route.sl() >>> 4 == 0, "the SL is above 15");
        VerbsException.require(
                global == null || port(route.port()).address().hasGid(global.sgidIndex()), "no GID has that index");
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
        }
        for (int i = 0; i < audience.size(); i++) {
            deliver(packet, audience.get(i), from);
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
