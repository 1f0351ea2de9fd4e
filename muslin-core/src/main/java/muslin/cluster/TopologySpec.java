package muslin.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muslin.fabric.Switch;
import muslin.text.Numbers;

/** Generates a topology from one of the {@link #FORMS}. Each may go on with {@code ,adapters=A,ports=P,lmc=M}. */
public final class TopologySpec {
    public static final String FORMS = "star:N, fat-tree:radix=K,levels=L, rail:hosts=N,rails=R,radix=K,"
            + " dragonfly:switches=A,global=H or torus:XxYxZ";

    private static final List<String> KINDS = List.of("star", "fat-tree", "rail", "dragonfly", "torus");
    private static final int MAX_LEVELS = 8;
    private static final int MAX_DIMENSIONS = 8;
    private static final int MAX_ADAPTERS = 8;
    private static final int MAX_ADAPTER_PORTS = 4;
    private static final int MAX_COUNT = 999_999_999;

    private final Map<String, String> values = new HashMap<>();
    private final Wiring wiring;

    /** The first name is that of the number of adapters that a host has. */
    private TopologySpec(String parameters, int defaultAdapters, String... ownNames) {
        var names = new ArrayList<>(List.of(ownNames));
        names.add(names.removeFirst());
        names.addAll(List.of("ports", "lmc"));
        for (String parameter : parameters.isEmpty() ? new String[0] : parameters.split(",", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair.length != 2 || !names.contains(pair[0])) {
                throw new IllegalArgumentException(
                        "this topology takes " + String.join("=N, ", names) + "=N, not '" + parameter + "'");
            }
            if (values.put(pair[0], pair[1]) != null) {
                throw new IllegalArgumentException(pair[0] + " is given twice");
            }
        }
        wiring = new Wiring(
                value(ownNames[0], defaultAdapters, 1, MAX_ADAPTERS),
                value("ports", 1, 1, MAX_ADAPTER_PORTS),
                value("lmc", 0, 0, Topology.MAX_LMC));
    }

    /** Whether the text starts with the name of a generator. */
    public static boolean isSpec(String text) {
        return KINDS.contains(kindAndRest(text)[0]);
    }

    private static String[] kindAndRest(String spec) {
        return spec.replaceAll("\\s", "").toLowerCase(Locale.ROOT).split(":", 2);
    }

    public static Topology parse(String spec) {
        String[] parts = kindAndRest(spec);
        String parameters = parts.length == 2 ? parts[1] : "";
        String[] sizeAndRest = parameters.split(",", 2);
        String size = sizeAndRest[0];
        String rest = sizeAndRest.length == 2 ? sizeAndRest[1] : "";
        return switch (parts[0]) {
            case "star" -> new TopologySpec(rest, 1, "adapters").star(size);
            case "fat-tree" ->
                new TopologySpec(parameters, 1, "adapters", "radix", "levels", "oversubscription", "hosts").fatTree();
            case "rail" ->
                new TopologySpec(parameters, MAX_ADAPTERS, "rails", "hosts", "radix", "oversubscription").rail();
            case "dragonfly" ->
                new TopologySpec(parameters, 1, "adapters", "switches", "global", "groups", "hosts-per-switch")
                        .dragonfly();
            case "torus" -> new TopologySpec(rest, 1, "adapters", "hosts-per-switch").torus(size);
            default -> throw new IllegalArgumentException("'" + spec + "' is not a topology: give " + FORMS);
        };
    }

    private Topology star(String size) {
        int hosts = number("the number of hosts", size, 1, Switch.MAX_PORTS / wiring.portsPerHost);
        wiring.populate(hosts, 1, hosts * wiring.portsPerHost);
        wiring.attachInOrder(wiring.hostPorts());
        return wiring.finish();
    }

    private Topology fatTree() {
        FatTree tree = tree(4, value("levels", 2, 1, MAX_LEVELS));
        int perLeaf = tree.portsDownPerLeaf();
        double hostPorts = values.containsKey("hosts")
                ? (double) value("hosts", 1, 1, MAX_COUNT) * wiring.portsPerHost
                : tree.mostLeaves() * perLeaf;
        if (hostPorts % wiring.portsPerHost != 0) {
            throw new IllegalArgumentException("the leaves' %.0f ports do not divide among hosts of %d ports each"
                    .formatted(hostPorts, wiring.portsPerHost));
        }
        tree.build(wiring, hostPorts / wiring.portsPerHost, Math.ceil(hostPorts / perLeaf));
        wiring.attachInOrder(perLeaf);
        return wiring.finish();
    }

    /** Hosts come in units. A unit has a leaf for each rail, which joins the ports of that number of all its hosts. */
    private Topology rail() {
        int hosts = value("hosts", 32, 1, MAX_COUNT);
        int rails = wiring.portsPerHost;
        FatTree tree = tree(64, 2);
        int perUnit = tree.portsDownPerLeaf();
        double leaves = (double) Math.ceilDiv(hosts, perUnit) * rails;
        for (int levels = 3; leaves > tree.mostLeaves() && levels <= MAX_LEVELS; levels++) {
            tree = tree(64, levels);
        }
        tree.build(wiring, hosts, leaves);
        for (int i = 0; i < wiring.hostPorts(); i++) {
            int host = i / rails;
            wiring.attach(i, host / perUnit * rails + i % rails, host % perUnit);
        }
        return wiring.finish();
    }

    private FatTree tree(int defaultRadix, int levels) {
        String ratio = values.getOrDefault("oversubscription", "1").replaceFirst(":1$", "");
        return new FatTree(
                value("radix", defaultRadix, 2, Switch.MAX_PORTS),
                levels,
                number("oversubscription", ratio, 1, Switch.MAX_PORTS - 1));
    }

    /** Every two switches of a group have a cable, and every two groups as many as the global ports allow. */
    private Topology dragonfly() {
        int perGroup = value("switches", 4, 1, Switch.MAX_PORTS);
        int global = value("global", 2, 1, Switch.MAX_PORTS);
        int groups = value("groups", perGroup * global + 1, 2, perGroup * global + 1);
        int firstLocal = attachHosts((double) groups * perGroup, 2, perGroup - 1 + global);
        int firstGlobal = firstLocal + perGroup - 1;
        for (int group = 0; group < groups; group++) {
            int first = group * perGroup;
            for (int one = 0; one < perGroup; one++) {
                for (int other = one + 1; other < perGroup; other++) {
                    wiring.join(first + one, firstLocal + other - 1, first + other, firstLocal + one);
                }
            }
            for (int other = group + 1; other < groups; other++) {
                for (int round = 0; round < perGroup * global / (groups - 1); round++) {
                    int slot = round * (groups - 1) + other - group - 1;
                    int farSlot = round * (groups - 1) + groups + group - other - 1;
                    wiring.join(
                            first + slot % perGroup,
                            firstGlobal + slot / perGroup,
                            other * perGroup + farSlot % perGroup,
                            firstGlobal + farSlot / perGroup);
                }
            }
        }
        return wiring.finish();
    }

    /** After its hosts' ports, a switch has two for each dimension: to the next switch and to the one before. */
    private Topology torus(String size) {
        int[] rings = Stream.of(size.split("x", -1))
                .mapToInt(ring -> number("each side of a torus, as in torus:4x4x2,", ring, 2, MAX_COUNT))
                .toArray();
        if (rings.length > MAX_DIMENSIONS) {
            throw new IllegalArgumentException("a torus has at most " + MAX_DIMENSIONS + " dimensions");
        }
        double switches = IntStream.of(rings).asDoubleStream().reduce(1, (product, ring) -> product * ring);
        int port = attachHosts(switches, 1, 2 * rings.length);
        int stride = 1;
        for (int ring : rings) {
            for (int at = 0; at < switches; at++) {
                int position = at / stride % ring;
                wiring.join(at, port, at + ((position + 1) % ring - position) * stride, port + 1);
            }
            stride *= ring;
            port += 2;
        }
        return wiring.finish();
    }

    /** Makes switches that all have hosts. Returns how many ports of each the hosts take. */
    private int attachHosts(double switches, int defaultHosts, int otherPorts) {
        int hosts = value("hosts-per-switch", defaultHosts, 1, Switch.MAX_PORTS);
        int taken = hosts * wiring.portsPerHost;
        wiring.populate(switches * hosts, switches, taken + otherPorts);
        wiring.attachInOrder(taken);
        return taken;
    }

    private int value(String name, int absent, int lowest, int highest) {
        String text = values.get(name);
        return text == null ? absent : number(name, text, lowest, highest);
    }

    private static int number(String name, String text, int lowest, int highest) {
        return (int) Numbers.whole(name, text, lowest, highest);
    }
}
