package muslin.adapter;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import muslin.engine.Engine;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.transport.Dma;
import muslin.transport.Transport;
import muslin.wire.PacketPool;
import muslin.wire.PortAddress;

/** A channel adapter. */
public final class Adapter extends Node {
    private final List<AdapterPort> endPorts = new ArrayList<>();
    private final List<Port> ports = new ArrayList<>();
    private final Transport transport;
    private final boolean router;

    /** The ports' GUIDs follow the node's. */
    public Adapter(
            Engine engine, PacketPool packets, Dma dma, String name, String description, long guid, int portCount) {
        this(
                engine,
                packets,
                dma,
                name,
                description,
                guid,
                LongStream.rangeClosed(1, portCount).map(port -> guid + port).toArray(),
                false);
    }

    public Adapter(
            Engine engine,
            PacketPool packets,
            Dma dma,
            String name,
            String description,
            long guid,
            long[] portGuids,
            boolean router) {
        super(name, description, guid);
        this.router = router;
        transport = new Transport(engine, packets, dma, endPorts, Long.hashCode(guid * 0x9E37_79B9_7F4A_7C15L) >>> 24);
        for (int number = 1; number <= portGuids.length; number++) {
            var endPort = new AdapterPort(engine, packets, this, new PortAddress(number, portGuids[number - 1]));
            endPorts.add(endPort);
            ports.add(endPort.link());
        }
    }

    @Override
    public boolean isRouter() {
        return router;
    }

    public Transport transport() {
        return transport;
    }

    @Override
    public List<Port> ports() {
        return ports;
    }

    @Override
    public List<AdapterPort> endPorts() {
        return endPorts;
    }

    public AdapterPort endPort(int number) {
        return endPorts.get(number - 1);
    }
}
