package muslin.mgmt;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import muslin.engine.Counters;
import muslin.fabric.Discard;
import muslin.fabric.LaneLoss;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import org.jspecify.annotations.Nullable;

/** One counter of any port. */
public record Gauge(ToLongFunction<Port> read, Consumer<Port> clear) {
    /** Of something that cannot happen here. */
    public static final Gauge NEVER = new Gauge(_ -> 0, _ -> {});

    public static Gauge of(PortCounter counter) {
        return new Gauge(
                port -> port.counters().get(counter), port -> port.counters().clear(counter));
    }

    public static Gauge of(Discard reason) {
        return new Gauge(
                port -> port.ledger().discards().get(reason),
                port -> port.ledger().discards().clear(reason));
    }

    public static Gauge ofLane(int vl, PortCounter counter) {
        return ofAny(port -> port.ledger().laneCounters(vl), counter);
    }

    public static Gauge ofLane(int vl, LaneLoss loss) {
        return ofAny(port -> port.ledger().laneLosses(vl), loss);
    }

    /** Of counters that a port makes only when it first needs them. */
    private static <C extends Enum<C>> Gauge ofAny(Function<Port, @Nullable Counters<C>> ifMade, C counter) {
        Function<Port, Optional<Counters<C>>> made = port -> Optional.ofNullable(ifMade.apply(port));
        return new Gauge(
                port -> made.apply(port).map(counters -> counters.get(counter)).orElse(0L),
                port -> made.apply(port).ifPresent(counters -> counters.clear(counter)));
    }

    public static Gauge ofLevel(boolean sent, int sl) {
        return new Gauge(
                port -> port.ledger().levelCounters().get(sent, sl),
                port -> port.ledger().levelCounters().clear(sent, sl));
    }

    public static Gauge sum(List<Gauge> parts) {
        return new Gauge(
                port -> parts.stream()
                        .mapToLong(part -> part.read.applyAsLong(port))
                        .sum(),
                port -> parts.forEach(part -> part.clear.accept(port)));
    }
}
