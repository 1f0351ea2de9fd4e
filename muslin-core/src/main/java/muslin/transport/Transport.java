package muslin.transport;

import java.util.List;
import muslin.engine.Engine;
import muslin.wire.Bth;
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
    private final KeyTable<MemoryRegion> regions;
    private final KeyTable<QueuePair> queuePairs;

    /** The salt varies keys and QP numbers from one adapter to the next. */
    public Transport(Engine engine, PacketPool packets, Dma dma, List<? extends TransportPort> ports, int salt) {
        this.engine = engine;
        this.packets = packets;
        this.dma = dma;
        this.ports = ports;
        regions = new KeyTable<>("memory regions", Limits.REGIONS, salt);
        queuePairs = new KeyTable<>("queue pairs", Limits.QUEUE_PAIRS, salt);
    }

    public MemoryRegion register(ProtectionDomain domain, long address, long iova, long length, int rights)
            throws VerbsException {
        VerbsException.require(length >= 0 && (rights & ~Access.ALL) == 0, "a negative length or unknown rights");
        VerbsException.require(
                (rights & (Access.REMOTE_WRITE | Access.REMOTE_ATOMIC)) == 0
                        || Access.grants(rights, Access.LOCAL_WRITE),
                "remote write and atomic rights need the local write right");
        MemoryRegion region = regions.add(key -> new MemoryRegion(key, domain, address, iova, length, rights));
        domain.retain();
        return region;
    }

    /** The memory is not touched again once this returns. */
    public void deregister(MemoryRegion region) {
        dma.flush();
        region.registered = false;
        regions.remove(region.key());
        region.domain.release();
    }

    public QueuePair createQp(QpConfig config) throws VerbsException {
        config.capacity().check();
        QueuePair qp = queuePairs.add(number -> new QueuePair(number, this, config));
        config.domain().retain();
        config.sendCompletions().retain();
        config.receiveCompletions().retain();
        return qp;
    }

    public void destroy(QueuePair qp) {
        qp.reset();
        queuePairs.remove(qp.number());
        qp.domain.release();
        qp.config().sendCompletions().release();
        qp.config().receiveCompletions().release();
    }

    public void checkRoute(Route route) throws VerbsException {
        Route.Global global = route.global();
        VerbsException.require(hasPort(route.port()), "the address names a port that the adapter lacks");
        VerbsException.require(route.sl() >>> 4 == 0, "the SL is above 15");
        VerbsException.require(global == null || global.sgidIndex() < PortAddress.GIDS, "no GID has that index");
    }

    /** Hands an arrived packet to its QP. The caller still owns it. */
    public void receive(Packet packet, TransportPort from) {
        dma.makeRoom();
        QueuePair qp = queuePairs.get(Bth.DESTINATION_QPN.get(packet.headers, packet.bthAt()));
        if (qp == null) {
            from.counters().increment(TransportCounter.PKT_DROPS);
        } else {
            qp.receive(packet, from);
        }
    }

    public int regionCount() {
        return regions.size();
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

    @Nullable
    MemoryRegion region(int key) {
        return regions.get(key);
    }
}
