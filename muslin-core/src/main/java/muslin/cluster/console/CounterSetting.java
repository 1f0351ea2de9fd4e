package muslin.cluster.console;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.engine.Counters;
import muslin.fabric.Discard;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.text.Nearest;
import muslin.text.Numbers;

/** Gives a counter a value, from which it counts on. */
final class CounterSetting {
    private static final Map<String, Discard> DETAILS = Map.of(
            "PortLocalPhysicalErrors", Discard.BAD_CRC,
            "PortBufferOverrunErrors", Discard.BUFFER_OVERRUN,
            "PortDLIDMappingErrors", Discard.DLID_MAPPING,
            "PortVLMappingErrors", Discard.VL_MAPPING,
            "PortLoopingErrors", Discard.LOOPING,
            "PortInactiveDiscards", Discard.LINK_INACTIVE,
            "PortNeighborMTUDiscards", Discard.NEIGHBOR_MTU,
            "PortSwHOQLifetimeLimitDiscards", Discard.HEAD_OF_QUEUE_LIFETIME);

    private CounterSetting() {}

    /** The attribute only tells where the counter shows, so the field's name decides. */
    static void apply(List<Port> ports, String text) {
        Matcher setting = Pattern.compile("(?:\\w+\\.)?(\\w+)\\s*=\\s*(\\S+)").matcher(text);
        if (!setting.matches()) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a setting such as PortCounters.SymbolErrorCounter=5");
        }
        long value = Numbers.whole("the value", setting.group(2), 0, Long.MAX_VALUE);
        var setters = new TreeMap<String, Consumer<Port>>();
        for (PortCounter counter : PortCounter.values()) {
            setters.put(counter.attributeName(), port -> set(port.counters(), counter, value));
        }
        DETAILS.forEach(
                (name, reason) -> setters.put(name, port -> set(port.ledger().discards(), reason, value)));
        ports.forEach(Nearest.choice("a counter", setting.group(1), List.copyOf(setters.entrySet()), Map.Entry::getKey)
                .getValue());
    }

    private static <C extends Enum<C>> void set(Counters<C> counters, C counter, long value) {
        counters.add(counter, value - counters.get(counter));
    }
}
