package muslin.cluster.fault;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muslin.fabric.Port;
import muslin.wire.Packet;

/** The ambushes that packets pass between a link and the port that receives them, oldest fault first. */
final class Inlets {
    private final Map<Port, List<Ambush>> chains = new HashMap<>();

    void add(Ambush ambush) {
        chains.computeIfAbsent(ambush.port, _ -> new ArrayList<>()).add(ambush);
        rewire(ambush.port);
    }

    /** Packets that are already on their way to the ambush still get through it. */
    void remove(Ambush ambush) {
        requireNonNull(chains.get(ambush.port)).remove(ambush);
        rewire(ambush.port);
    }

    private void rewire(Port port) {
        Packet.Receiver next = port;
        for (Ambush ambush : requireNonNull(chains.get(port)).reversed()) {
            ambush.next = next;
            next = ambush;
        }
        port.receiveThrough(next);
    }
}
