package muslin.transport;

import java.util.List;
import muslin.engine.Engine;
import muslin.wire.Packet;
import muslin.wire.PacketPool;

/** One QP on a two-port adapter of its own, whose packets the test carries. */
final class Station extends Tenant {
    final FakePort port;
    final FakePort secondPort;

    Station(Engine engine, PacketPool packets, Dma dma, QpType type, int lid, int memoryBytes) {
        this(engine, packets, dma, type, lid, memoryBytes, false);
    }

    Station(Engine engine, PacketPool packets, Dma dma, QpType type, int lid, int memoryBytes, boolean sharesReceives) {
        var ports = List.of(new FakePort(1, lid), new FakePort(2, lid + 1));
        port = ports.getFirst();
        secondPort = ports.getLast();
        super(new Transport(engine, packets, dma, ports, lid), type, memoryBytes, sharesReceives);
    }

    /** Hands over the packets as one batch. */
    void deliver(FakePort by, Packet... batch) {
        for (Packet packet : batch) {
            transport.receive(packet, by);
            packet.release();
        }
        port.endBatch();
        secondPort.endBatch();
    }
}
