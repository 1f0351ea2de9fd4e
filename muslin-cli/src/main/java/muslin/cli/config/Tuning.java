package muslin.cli.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muslin.adapter.ReceiveSettings;
import muslin.adapter.Throttle;
import muslin.cluster.Cluster;
import muslin.cluster.CongestionSettings;
import muslin.cluster.Places;
import muslin.engine.Engine;
import muslin.fabric.Arbiter;
import muslin.fabric.Marker;
import muslin.fabric.Node;
import muslin.fabric.Partition;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.text.Nearest;
import muslin.text.Numbers;
import muslin.text.Times;
import muslin.wire.Lrh;
import muslin.wire.Pkey;
import org.jspecify.annotations.Nullable;

/** The keys of a YAML file that set lanes, partitions, receive queues and congestion control. */
final class Tuning {
    static final List<String> KEYS = List.of("lanes", "partitions", "receive-queue", "congestion");

    private enum Switched {
        ON,
        OFF,
        TRUE,
        FALSE,
        YES,
        NO
    }

    private enum Mode {
        SEQUENCE,
        TAIL
    }

    private enum WhenFull {
        HOLD,
        DROP
    }

    private Tuning() {}

    /** With the flag, congestion control is on even if the file does not ask for it. */
    static Consumer<Cluster> read(Yaml.@Nullable Mapping file, boolean congestionFlag) {
        Yaml congestionKey = file == null ? null : file.get("congestion");
        CongestionSettings congestion = congestionKey != null && congestionKey.isMapping()
                ? congestion(congestionKey)
                : congestionFlag || (congestionKey != null && congestionKey.as(Tuning::isOn))
                        ? CongestionSettings.DEFAULT
                        : null;
        var steps = new ArrayList<Consumer<Cluster>>();
        if (file != null) {
            file.list("lanes").forEach(entry -> steps.add(lanes(entry)));
            file.list("receive-queue").forEach(entry -> steps.add(receiveQueue(entry)));
            Yaml partitions = file.get("partitions");
            if (partitions != null) {
                steps.add(cluster -> partitions(partitions, cluster));
            }
        }
        if (congestion != null) {
            steps.add(congestion::applyTo);
        }
        return cluster -> steps.forEach(step -> step.accept(cluster));
    }

    private static boolean isOn(String text) {
        return Nearest.constant("on or off", text, Switched.class).ordinal() % 2 == 0;
    }

    private static int number(Yaml.Mapping entry, String key, int lowest, int highest, int absent) {
        return entry.get(key, text -> (int) Numbers.whole(key, text, lowest, highest), absent);
    }

    /** A list, or one value with commas as OpenSM's options have it. */
    private static <T> List<T> items(Yaml value, int most, Function<String, T> parser) {
        var items = new ArrayList<T>();
        for (Yaml part : value.list()) {
            items.addAll(part.as(text ->
                    Stream.of(text.split(",")).map(String::strip).map(parser).toList()));
        }
        if (items.size() > most) {
            throw value.mistake("there are " + items.size() + " entries, and room for " + most);
        }
        return items;
    }

    private static int[] pair(String text, String first, int highestFirst, String second, int highestSecond) {
        String[] parts = text.split(":", -1);
        if (parts.length != 2) {
            throw new IllegalArgumentException("'" + text + "' is not " + first + ":" + second + ", as in 1:64");
        }
        return new int[] {
            (int) Numbers.whole(first, parts[0], 0, highestFirst),
            (int) Numbers.whole(second, parts[1], 0, highestSecond)
        };
    }

    private static Consumer<Cluster> lanes(Yaml yaml) {
        Yaml.Mapping entry = yaml.mapping("places", "sl-to-vl", "high", "low", "high-limit", "head-of-queue-life");
        var steps = new ArrayList<Consumer<Port>>();
        entry.entries().forEach((key, value) -> {
            switch (key) {
                case "sl-to-vl" -> {
                    List<Integer> lanes =
                            items(value, Port.LANES, text -> (int) Numbers.whole("a VL", text, 0, Lrh.MANAGEMENT_VL));
                    steps.add(port -> port.laneMap()
                            .setAll(
                                    port.node() instanceof Switch
                                            ? port.node().ports().size()
                                            : 0,
                                    lanes));
                }
                case "high", "low" -> {
                    List<Arbiter.Entry> table = items(value, Arbiter.ENTRIES, text -> {
                        int[] pair = pair(text, "VL", Lrh.MANAGEMENT_VL - 1, "weight", 255);
                        return new Arbiter.Entry(pair[0], pair[1]);
                    });
                    steps.add(port -> port.arbiter().setTable(key.equals("high"), table));
                }
                case "high-limit" -> {
                    int limit = number(entry, key, 0, Arbiter.NO_HIGH_LIMIT, 0);
                    steps.add(port -> port.arbiter().setHighLimit(limit));
                }
                case "head-of-queue-life" -> {
                    long lifePs = value.as(Times::parsePs);
                    steps.add(port -> port.setHeadLifePs(port.node() instanceof Switch ? lifePs : Engine.NEVER));
                }
                default -> {}
            }
        });
        return cluster -> {
            var places = new Places(cluster);
            Stream<List<Port>> ports = entry.get("places") == null
                    ? cluster.nodes().stream().map(Node::ports)
                    : entry.list("places").stream().map(place -> place.as(places::ports));
            ports.flatMap(List::stream).forEach(port -> steps.forEach(step -> step.accept(port)));
        };
    }

    private static Consumer<Cluster> receiveQueue(Yaml yaml) {
        Yaml.Mapping entry = yaml.mapping(
                "hosts",
                "service-rate",
                "entries",
                "entry-words",
                "mode",
                "contexts",
                "payload-buffers",
                "when-full",
                "bounce-on-overflow");
        ReceiveSettings usual = ReceiveSettings.DEFAULT;
        int entries = number(entry, "entries", 0, Integer.MAX_VALUE, usual.entries());
        ReceiveSettings settings = yaml.blamed(() -> new ReceiveSettings(
                entries,
                number(entry, "entry-words", 0, Integer.MAX_VALUE, usual.entryWords()),
                entry.get("mode", text -> Nearest.constant("a mode", text, Mode.class), Mode.SEQUENCE) == Mode.TAIL,
                number(entry, "contexts", 1, ReceiveSettings.MAX_DATA_CONTEXTS, usual.dataContexts()),
                number(entry, "payload-buffers", 1, entries, entries),
                entry.get(
                                "when-full",
                                text -> Nearest.constant("what a full ring does", text, WhenFull.class),
                                WhenFull.HOLD)
                        == WhenFull.DROP,
                entry.get("service-rate", Tuning::servicePs, 0L),
                entry.get("bounce-on-overflow", Tuning::isOn, false)));
        return cluster -> HostList.orAll(entry, "hosts", cluster)
                .forEach(host -> host.ports().forEach(port -> port.receivePath().configure(settings)));
    }

    private static long servicePs(String text) {
        Matcher rate = Pattern.compile("(\\d{1,12}(?:\\.\\d+)?) ?([km]?) ?(?:/s|pps)")
                .matcher(text.strip().toLowerCase(Locale.ROOT));
        double perSecond =
                rate.matches() ? Double.parseDouble(rate.group(1)) * Math.pow(1000, " km".indexOf(rate.group(2))) : 0;
        if (perSecond < 1) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a service rate: give packets a second, from 1/s up, as in 500k/s or 2M/s");
        }
        return Math.round(Engine.SECOND / perSecond);
    }

    private static void partitions(Yaml yaml, Cluster cluster) {
        var partitions = new ArrayList<Partition>();
        for (Yaml item : yaml.list()) {
            Yaml.Mapping entry = item.mapping("key", "full", "limited");
            int key = entry.require("key").as(text -> (int) Numbers.whole("a partition's key", text, 1, Pkey.DEFAULT))
                    & Pkey.PARTITION;
            partitions.add(item.blamed(() ->
                    new Partition(key, guids(entry.list("full"), cluster), guids(entry.list("limited"), cluster))));
        }
        yaml.blamed(() -> {
            Partition.install(partitions, cluster.nodes());
            return partitions;
        });
    }

    private static Set<Long> guids(List<Yaml> names, Cluster cluster) {
        return HostList.of(names, cluster).stream()
                .flatMap(host -> host.ports().stream())
                .map(port -> port.address().guid())
                .collect(Collectors.toSet());
    }

    private static CongestionSettings congestion(Yaml yaml) {
        Yaml.Mapping entry = yaml.mapping(
                "threshold",
                "marking-rate",
                "packet-size",
                "victim-mask",
                "timer",
                "increase",
                "minimum",
                "trigger-threshold",
                "table",
                "prescan");
        CongestionSettings usual = CongestionSettings.DEFAULT;
        Yaml table = entry.get("table");
        List<Integer> entries = table == null
                ? usual.table()
                : items(table, Throttle.BLOCKS * Throttle.BLOCK_ENTRIES, text -> {
                    int[] pair = pair(text, "shift", 3, "multiplier", (1 << 14) - 1);
                    return Throttle.entry(pair[0], pair[1]);
                });
        if (entries.isEmpty()) {
            throw yaml.mistake("the table needs an entry");
        }
        return new CongestionSettings(
                new Marker.Rule(
                        number(
                                entry,
                                "threshold",
                                0,
                                Marker.Rule.MAX_THRESHOLD,
                                usual.marking().threshold()),
                        number(entry, "packet-size", 0, 255, usual.marking().packetBlocks()),
                        number(entry, "marking-rate", 0, 0xFFFF, usual.marking().markingRate())),
                entry.get(
                        "victim-mask",
                        text -> Nearest.constant("a victim mask", text, CongestionSettings.Victims.class),
                        usual.victims()),
                new Throttle.Level(
                        entry.get("timer", Tuning::ticks, 0),
                        number(entry, "increase", 0, 255, usual.level().increase()),
                        number(entry, "trigger-threshold", 0, 255, 0),
                        number(entry, "minimum", 0, 255, 0)),
                entries,
                entry.get("prescan", Tuning::isOn, false));
    }

    private static int ticks(String text) {
        long ticks = Math.round((double) Times.parsePs(text) / Throttle.TICK_PS);
        if (ticks < 1 || ticks > 0xFFFF) {
            throw new IllegalArgumentException("the timer runs from 1us to 67ms, not '" + text + "'");
        }
        return (int) ticks;
    }
}
