package muslin.cluster;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import muslin.adapter.AdapterPort;
import muslin.engine.Counters;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.transport.TransportCounter;
import muslin.wire.PortAddress;
import org.jspecify.annotations.Nullable;

/** One port and its counters at one moment. Only an adapter's port has transport counters. */
public record PortSnapshot(
        String node,
        int port,
        String address,
        int lid,
        String state,
        String rate,
        @Nullable String peer,
        Map<String, Long> counters,
        Map<Integer, Map<String, Long>> lanes,
        Map<String, Long> transport) {

    public static PortSnapshot of(Port port) {
        var lanes = new LinkedHashMap<Integer, Map<String, Long>>();
        for (int vl = 0; vl < Port.LANES; vl++) {
            Counters<PortCounter> lane = port.ledger().laneCounters(vl);
            if (lane != null) {
                lanes.put(vl, read(lane, PortCounter.PER_LANE, PortCounter::label));
            }
        }
        Node node = port.node();
        PortAddress address = port.endPort().address();
        var transport = new LinkedHashMap<String, Long>();
        if (port.endPort() instanceof AdapterPort own) {
            transport.putAll(read(own.counters(), List.of(TransportCounter.values()), TransportCounter::label));
            transport.putAll(address.addressing().counters(address));
        }
        Port peer = port.peer();
        return new PortSnapshot(
                node.name(),
                port.number(),
                address.addressing().nameOf(address.lid()),
                address.addressing().shownLid(address.lid()),
                port.state().name(),
                port.rate().toString(),
                peer == null ? null : peer.name(),
                read(port.counters(), List.of(PortCounter.values()), PortCounter::label),
                lanes,
                transport);
    }

    private static <C extends Enum<C>> Map<String, Long> read(
            Counters<C> counters, List<C> catalogue, Function<C, String> label) {
        var values = new LinkedHashMap<String, Long>();
        for (C counter : catalogue) {
            values.put(label.apply(counter), counters.get(counter));
        }
        return values;
    }
}
