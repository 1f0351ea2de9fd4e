package muslin.sm;

import static muslin.wire.ib.SaRecord.FIRST_BYTE_KEY;
import static muslin.wire.ib.SaRecord.SECOND_BYTE_KEY;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import muslin.bits.Field;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.sm.Subnet.Station;
import muslin.wire.Mad;
import muslin.wire.PortAddress;
import muslin.wire.ib.NodeInfo;
import muslin.wire.ib.PortInfo;
import muslin.wire.ib.SaRecord;
import muslin.wire.ib.Smp;
import muslin.wire.ib.SwitchInfo;
import org.jspecify.annotations.Nullable;

/** The records that are about one port or switch. Most are an attribute of its agent, with keys in front. */
final class PortRecords {
    /** One of a record's keys, and the values that a station has for it. */
    private record Key(@Nullable Field field, ToIntFunction<Station> first, ToIntFunction<Station> last) {
        static final Key NONE = new Key(null, _ -> 0, _ -> 0);

        static Key upTo(Field field, ToIntFunction<Station> last) {
            return new Key(field, _ -> 0, last);
        }

        /** All of a switch's ports from the lowest on, or an adapter's own. */
        static Key ports(Field field, int lowest) {
            return new Key(
                    field,
                    station -> isSwitch(station) ? lowest : station.address().port(),
                    station -> isSwitch(station)
                            ? station.node().ports().size()
                            : station.address().port());
        }

        int from(Query query, Station station) {
            return Math.max(first.applyAsInt(station), field == null ? 0 : query.get(field, 0));
        }

        int to(Query query, Station station) {
            return Math.min(last.applyAsInt(station), field == null ? 0 : query.get(field, Integer.MAX_VALUE));
        }

        long count(Query query, Station station) {
            return Math.max(0, to(query, station) - from(query, station) + 1);
        }

        void put(byte[] record, int value) {
            if (field != null) {
                field.set(record, 0, value);
            }
        }
    }

    /** Where a kind of record gets its data. The modifier is the outer key, shifted, and then the inner one. */
    private record Source(int attribute, int dataAt, Key outer, int shift, Key inner) {}

    private static final int SHORT_KEYS = 4;
    private static final int LONG_KEYS = 8;
    private static final Field CAPABILITIES = inRecord(PortInfo.CAPABILITIES);
    private static final Field CAPABILITIES_2 = inRecord(PortInfo.CAPABILITIES_2);

    private final Subnet subnet;
    private final MulticastGroups groups;
    private final Attributes attributes;
    private final ObjIntConsumer<byte[]> smInfo;

    PortRecords(Subnet subnet, MulticastGroups groups, Attributes attributes, ObjIntConsumer<byte[]> smInfo) {
        this.subnet = subnet;
        this.groups = groups;
        this.attributes = attributes;
        this.smInfo = smInfo;
    }

    private static Field inRecord(Field field) {
        return new Field(field.name(), SHORT_KEYS * Byte.SIZE + field.bit(), field.width());
    }

    private static boolean isSwitch(Station station) {
        return station.node() instanceof Switch;
    }

    private static int switchPorts(Station station) {
        return isSwitch(station) ? station.node().ports().size() : 0;
    }

    Search search(Query query) {
        List<Station> named = named(query, SaRecord.LID);
        return switch (query.kind) {
            case NODE -> visible(query, named, _ -> 1, station -> listNode(query, station));
            case SM_INFO -> visible(query, List.of(subnet.home()), _ -> 1, station -> listManager(query, station));
            case LINK -> {
                named(query, SaRecord.TO_LID);
                Key ports = Key.ports(FIRST_BYTE_KEY, 1);
                yield visible(
                        query,
                        named,
                        station -> ports.count(query, station),
                        station -> listLinks(query, station, ports));
            }
            case SWITCH_INFO, LINEAR_TABLE, MULTICAST_TABLE ->
                copies(query, named.stream().filter(PortRecords::isSwitch).toList());
            default -> copies(query, named);
        };
    }

    /** Any of a port's LIDs names it, while its records have the first. */
    private List<Station> named(Query query, Field lid) {
        if (!query.gives(lid)) {
            return subnet.stations();
        }
        Station station = subnet.find(query.get(lid, 0));
        if (station == null) {
            return List.of();
        }
        lid.set(query.template, 0, station.address().lid());
        return List.of(station);
    }

    private Search visible(Query query, List<Station> named, ToLongFunction<Station> size, Consumer<Station> lister) {
        return new Search(named, size, station -> {
            if (subnet.isVisible(station, query.asker)) {
                lister.accept(station);
            }
        });
    }

    private Source source(SaRecord kind) {
        return switch (kind) {
            case PORT_INFO -> new Source(PortInfo.ID, SHORT_KEYS, Key.NONE, 0, Key.ports(FIRST_BYTE_KEY, 0));
            case SWITCH_INFO -> new Source(SwitchInfo.ID, SHORT_KEYS, Key.NONE, 0, Key.NONE);
            case GUID_INFO ->
                new Source(
                        Smp.GUID_INFO,
                        LONG_KEYS,
                        Key.NONE,
                        0,
                        Key.upTo(FIRST_BYTE_KEY, _ -> (PortAddress.GIDS * Long.BYTES - 1) / Smp.DATA_BYTES));
            case PKEY_TABLE ->
                new Source(
                        Smp.PKEY_TABLE,
                        LONG_KEYS,
                        Key.ports(SaRecord.PKEY_PORT, 0),
                        16,
                        Key.upTo(SaRecord.BLOCK, _ -> (PortAddress.PKEYS * Short.BYTES - 1) / Smp.DATA_BYTES));
            case SL_TO_VL ->
                new Source(
                        Smp.SL_TO_VL_TABLE,
                        LONG_KEYS,
                        Key.upTo(FIRST_BYTE_KEY, PortRecords::switchPorts),
                        8,
                        new Key(SECOND_BYTE_KEY, station -> isSwitch(station) ? 1 : 0, PortRecords::switchPorts));
            case VL_ARBITRATION ->
                new Source(
                        Smp.ARBITRATION_TABLE,
                        LONG_KEYS,
                        new Key(SECOND_BYTE_KEY, _ -> 1, _ -> 3),
                        16,
                        Key.ports(FIRST_BYTE_KEY, 1));
            case LINEAR_TABLE ->
                new Source(
                        Smp.LINEAR_TABLE,
                        LONG_KEYS,
                        Key.NONE,
                        0,
                        Key.upTo(SaRecord.BLOCK, station -> ((Switch) station.node()).topLid() / Smp.DATA_BYTES));
            case MULTICAST_TABLE ->
                new Source(
                        Smp.MULTICAST_TABLE,
                        LONG_KEYS,
                        Key.upTo(
                                SaRecord.MULTICAST_POSITION,
                                station -> station.node().ports().size() / Short.SIZE),
                        28,
                        Key.upTo(
                                SaRecord.MULTICAST_BLOCK,
                                _ -> Math.ceilDiv(groups.lidSpan() * Short.BYTES, Smp.DATA_BYTES) - 1));
            default -> throw new IllegalArgumentException(kind + " is no copy of an attribute");
        };
    }

    private Search copies(Query query, List<Station> named) {
        Source source = source(query.kind);
        Predicate<byte[]> capable = query.kind == SaRecord.PORT_INFO
                ? hasBits(query, 31, CAPABILITIES).and(hasBits(query, 30, CAPABILITIES_2))
                : _ -> true;
        return visible(
                query,
                named,
                station -> source.outer.count(query, station) * source.inner.count(query, station),
                station -> {
                    for (int outer = source.outer.from(query, station);
                            outer <= source.outer.to(query, station);
                            outer++) {
                        for (int inner = source.inner.from(query, station);
                                inner <= source.inner.to(query, station);
                                inner++) {
                            byte[] record = start(query, station);
                            source.outer.put(record, outer);
                            source.inner.put(record, inner);
                            if (copy(station, source.attribute, outer << source.shift | inner, record, source.dataAt)
                                    && capable.test(record)) {
                                if (query.kind == SaRecord.PORT_INFO && !query.isTrusted()) {
                                    // The M_Key comes first.
                                    Arrays.fill(record, SHORT_KEYS, SHORT_KEYS + Long.BYTES, (byte) 0);
                                }
                                query.offer(record);
                            }
                        }
                    }
                });
    }

    /** With a bit of the modifier, a query asks for the ports that have at least the given capabilities. */
    private static Predicate<byte[]> hasBits(Query query, int modifierBit, Field capabilities) {
        if ((query.request.get(Mad.MODIFIER) >>> modifierBit & 1) == 0) {
            return _ -> true;
        }
        int wanted = query.get(capabilities, 0);
        query.exempt(capabilities);
        return record -> (capabilities.get(record, 0) & wanted) == wanted;
    }

    private static byte[] start(Query query, Station station) {
        byte[] record = query.blank();
        SaRecord.LID.set(record, 0, station.address().lid());
        return record;
    }

    private boolean copy(Station station, int attribute, int modifier, byte[] record, int at) {
        byte[] mad = attributes.get(station.node(), station.port(), attribute, modifier);
        if (mad != null) {
            System.arraycopy(mad, Mad.DATA_AT, record, at, Math.min(Smp.DATA_BYTES, record.length - at));
        }
        return mad != null;
    }

    private void listNode(Query query, Station station) {
        byte[] record = start(query, station);
        if (copy(station, NodeInfo.ID, 0, record, SHORT_KEYS)
                && copy(station, Smp.NODE_DESCRIPTION, 0, record, SHORT_KEYS + NodeInfo.LAYOUT.bytes())) {
            query.offer(record);
        }
    }

    private void listManager(Query query, Station home) {
        byte[] record = start(query, home);
        smInfo.accept(record, SHORT_KEYS);
        query.offer(record);
    }

    private void listLinks(Query query, Station station, Key ports) {
        for (int number = ports.from(query, station); number <= ports.to(query, station); number++) {
            Port near = station.node().port(number);
            Port far = near.peer();
            if (far == null || near.state() == PortState.DOWN) {
                continue;
            }
            var other = new Station(far.node(), far.endPort());
            if (subnet.isVisible(other, query.asker)) {
                byte[] record = start(query, station);
                FIRST_BYTE_KEY.set(record, 0, number);
                SECOND_BYTE_KEY.set(record, 0, far.number());
                SaRecord.TO_LID.set(record, 0, other.address().lid());
                query.offer(record);
            }
        }
    }
}
