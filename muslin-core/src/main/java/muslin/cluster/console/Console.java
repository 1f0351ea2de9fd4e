package muslin.cluster.console;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import muslin.cluster.Cluster;
import muslin.cluster.fault.FaultKind;
import muslin.cluster.fault.FaultPlan;
import muslin.cluster.fault.Faults;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.fabric.Switch;
import muslin.sm.SubnetManager;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.Packet;
import muslin.wire.PortAddress;

/** Carries out the commands that change or show the cluster. A command that is refused changes nothing. */
public final class Console {
    private final Cluster cluster;
    private final Faults faults;
    private final Cables cables;
    /** The fault that stands for each port's error rate. */
    private final Map<Port, Integer> errors = new HashMap<>();

    public Console(Cluster cluster, Faults faults) {
        this.cluster = cluster;
        this.faults = faults;
        cables = new Cables(cluster);
    }

    /** Returns what the command prints. */
    public String execute(Verb verb, String arguments) {
        var words = new Words(cluster, verb, arguments);
        switch (verb) {
            case DUMP -> {
                return Reports.dump(
                        cluster,
                        words.isEmpty()
                                ? cluster.nodes()
                                : List.of(words.last(words.place()).node()));
            }
            case ROUTE -> {
                return Reports.route(cluster, words.lid(), words.last(words.lid()));
            }
            case LINK ->
                cables.link(words.place().cableEnd(), words.last(words.place()).cableEnd());
            case UNLINK -> cables.unlink(words.last(words.place()));
            case RELINK -> cables.relink(words.last(words.place()));
            case CLEAR -> clear(words.last(words.place()));
            case GUID -> setGuid(words.place(), words.last(words.guid()));
            case BASELID ->
                setLid(words.place(), words.lid(), words.last(words.isEmpty() ? -1 : (int) words.number("the LMC", 7)));
            case ERROR ->
                setError(
                        words.place(),
                        words.number("the error rate", 100),
                        words.last(words.isEmpty() ? 0 : words.number("the attribute", 0xFFFF)));
            case PERFORMANCESET -> CounterSetting.apply(words.place().ports(), words.rest());
            default -> throw new IllegalArgumentException(verb.label() + " is the console's own command");
        }
        return "";
    }

    private void clear(Words.Place place) {
        for (Port port : place.ports()) {
            cables.unlinkIfCabled(port);
            clearError(port);
            Stream.of(PortCounter.values()).forEach(port.counters()::clear);
            if (!(port.node() instanceof Switch)) {
                port.endPort().address().setLids(0, 0);
            }
        }
    }

    private void setGuid(Words.Place place, long guid) {
        if (place.port() == null || place.node() instanceof Switch) {
            place.node().setGuid(guid);
        }
        if (place.port() != null || place.node() instanceof Switch) {
            place.ports().getFirst().endPort().address().setGuid(guid);
        }
    }

    private void setLid(Words.Place place, int lid, int lmc) {
        PortAddress address = place.ports().getFirst().endPort().address();
        int bits = lmc < 0 ? address.lmc() : lmc;
        if (!address.setLids(lid, bits)) {
            throw new IllegalArgumentException("with LMC " + bits + ", the LID must be a multiple of " + (1 << bits));
        }
        SubnetManager manager = cluster.manager();
        if (manager != null) {
            manager.sweepSoon();
        }
    }

    private void setError(Words.Place place, long percent, long attribute) {
        for (Port port : place.ports()) {
            clearError(port);
            if (percent > 0 && port.peer() != null) {
                errors.put(
                        port,
                        faults.add(new FaultPlan(FaultKind.DROP, port.name())
                                .with("rate", percent + "%")
                                .with("direction", "in")
                                .with("opcode", "mad")
                                .narrowedTo(packet -> endsAt(port, packet)
                                        && (attribute == 0
                                                || Mad.ATTRIBUTE.get(packet.heldPayload(), 0) == attribute))));
            }
        }
    }

    private static boolean endsAt(Port port, Packet packet) {
        if (packet.payloadBytes() < Mad.HEADER.bytes()) {
            return false;
        }
        byte[] mad = packet.heldPayload();
        return packet.dlid() == Lrh.PERMISSIVE_LID
                ? Mad.HOP_POINTER.get(mad, 0) == (Mad.RETURNING.isSet(mad, 0) ? 1 : Mad.HOP_COUNT.get(mad, 0))
                : port.endPort().address().owns(packet.dlid());
    }

    private void clearError(Port port) {
        Integer id = errors.remove(port);
        if (id != null && faults.has(id)) {
            faults.clear(id);
        }
    }
}
