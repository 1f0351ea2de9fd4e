package muslin.cluster.fault;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.fabric.Link;
import muslin.fabric.Port;

/** Takes links down. */
final class Outage implements Fault.Effect {
    private final Engine engine;
    private final Fault fault;
    private final Map<Link, Port> links = new LinkedHashMap<>();

    Outage(Engine engine, Fault fault, List<Port> ports) {
        this.engine = engine;
        this.fault = fault;
        ports.forEach(port -> links.putIfAbsent(requireNonNull(port.link()), port));
    }

    @Override
    public void begin() {
        links.forEach((link, port) -> {
            fault.fired++;
            engine.journal().add(Journal.Kind.FAULT, port.name(), 0, Cause.of("%s took the link down", fault.title()));
            link.interrupt();
        });
    }

    @Override
    public void end() {
        links.keySet().forEach(Link::restore);
    }
}
