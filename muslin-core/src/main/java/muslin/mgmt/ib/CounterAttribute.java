package muslin.mgmt.ib;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import muslin.bits.Field;
import muslin.bits.Member;
import muslin.fabric.Discard;
import muslin.fabric.LevelCounters;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.mgmt.Gauge;
import muslin.wire.Mad;
import muslin.wire.ib.PortCounters;
import muslin.wire.ib.PortCountersExtended;
import muslin.wire.ib.PortDetails;
import org.jspecify.annotations.Nullable;

/**
 * An attribute that shows counters of one port, or their sums over all. A count too large for its field shows as the
 * field's largest value.
 *
 * @param secondSelect selects the counters from {@code firstSelected} on
 */
record CounterAttribute(
        List<? extends Member> fields,
        List<Gauge> gauges,
        int firstSelected,
        @Nullable Field secondSelect) {

    private static final Map<Integer, CounterAttribute> BY_ID = catalogue();

    static @Nullable CounterAttribute withId(int id) {
        return BY_ID.get(id);
    }

    private static Map<Integer, CounterAttribute> catalogue() {
        var all = new HashMap<Integer, CounterAttribute>();
        all.put(PortCounters.ID, named(PortCounters.COUNTERS, 16, PortCounters.COUNTER_SELECT_2));
        all.put(
                PortCountersExtended.ID,
                named(PortCountersExtended.COUNTERS, 8, PortCountersExtended.COUNTER_SELECT_2));
        for (PortDetails details : PortDetails.values()) {
            all.put(details.id(), new CounterAttribute(details.fields(), gauges(details), 16, null));
        }
        return all;
    }

    private static CounterAttribute named(List<Member> fields, int firstSelected, Field secondSelect) {
        List<Gauge> gauges = fields.stream()
                .map(field -> Gauge.of(PortCounter.inAttribute(field.name())))
                .toList();
        return new CounterAttribute(fields, gauges, firstSelected, secondSelect);
    }

    private static List<Gauge> gauges(PortDetails details) {
        return switch (details) {
            // No packet is malformed, and only the head of a queue has a lifetime.
            case RECEIVE_ERRORS ->
                List.of(
                        Gauge.of(Discard.BAD_CRC),
                        Gauge.NEVER,
                        Gauge.of(Discard.BUFFER_OVERRUN),
                        Gauge.of(Discard.DLID_MAPPING),
                        Gauge.of(Discard.VL_MAPPING),
                        Gauge.of(Discard.LOOPING));
            case TRANSMIT_DISCARDS ->
                List.of(
                        Gauge.of(Discard.LINK_INACTIVE),
                        Gauge.of(Discard.NEIGHBOR_MTU),
                        Gauge.NEVER,
                        Gauge.of(Discard.HEAD_OF_QUEUE_LIFETIME));
            case RECEIVED -> List.of(Gauge.sum(lanes(PortCounter.RCV_PACKETS)), Gauge.sum(lanes(PortCounter.RCV_DATA)));
            case LANE_PACKETS -> lanes(PortCounter.RCV_PACKETS);
            case LANE_DATA -> lanes(PortCounter.RCV_DATA);
            case LANE_WAITS -> lanes(PortCounter.XMIT_WAIT);
            case LEVEL_SENT, LEVEL_RECEIVED ->
                IntStream.range(0, LevelCounters.LEVELS)
                        .mapToObj(sl -> Gauge.ofLevel(details == PortDetails.LEVEL_SENT, sl))
                        .toList();
        };
    }

    private static List<Gauge> lanes(PortCounter counter) {
        return IntStream.range(0, Port.LANES)
                .mapToObj(vl -> Gauge.ofLane(vl, counter))
                .toList();
    }

    /** A Set clears the counters that it selects. */
    void answer(byte[] bytes, List<Port> ports, boolean set) {
        long first = PortCounters.COUNTER_SELECT.read(bytes, Agent.AT) & ((1 << firstSelected) - 1);
        long second = secondSelect == null ? 0 : secondSelect.read(bytes, Agent.AT);
        long toClear = set ? first | second << firstSelected : 0;
        Arrays.fill(bytes, Agent.AT + Integer.BYTES, Mad.BYTES, (byte) 0);
        if (secondSelect != null) {
            secondSelect.write(bytes, Agent.AT, second);
        }
        for (int index = 0; index < fields.size(); index++) {
            Gauge gauge = gauges.get(index);
            long sum = 0;
            for (Port port : ports) {
                if ((toClear >> index & 1) != 0) {
                    gauge.clear().accept(port);
                }
                sum += gauge.read().applyAsLong(port);
            }
            Member field = fields.get(index);
            field.write(bytes, Agent.AT, field instanceof Field narrow ? narrow.saturate(sum) : sum);
        }
    }
}
