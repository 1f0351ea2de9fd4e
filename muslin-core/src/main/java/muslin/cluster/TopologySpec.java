package muslin.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import muslin.fabric.Node;
import muslin.fabric.Switch;
import muslin.wire.Lrh;

/**
 * Generates a topology from {@code star:N} or {@code fat-tree:radix=K,levels=L}. Either may go on with
 * {@code ,adapters=A,ports=P,lmc=M}. Adapters come first, then each tier of switches.
 */
public final class TopologySpec {
    private static final String FORMS = "star:N or fat-tree:radix=K,levels=L";
    private static final int MAX_LEVELS = 8;
    private static final int MAX_ADAPTERS = 8;
    private static final int MAX_ADAPTER_PORTS = 4;
    private static final int MAX_LMC = 7;
    private static final long HOST_GUIDS = (long) Node.VENDOR_ID << 40;
    private static final long SWITCH_GUIDS = HOST_GUIDS | 1L << 32;

    private final List<Topology.NodePlan> nodes = new ArrayList<>();
    private final List<Topology.Cable> cables = new ArrayList<>();

    private final Map<String, String> values = new HashMap<>();
    private final int adaptersPerHost;
    private final int portsPerAdapter;
    private final int lmc;

    private TopologySpec(String parameters, List<String> ownNames) {
        var names = new ArrayList<>(ownNames);
        names.addAll(List.of("adapters", "ports", "lmc"));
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
        adaptersPerHost = number("adapters", values.getOrDefault("adapters", "1"), 1, MAX_ADAPTERS);
        portsPerAdapter = number("ports", values.getOrDefault("ports", "1"), 1, MAX_ADAPTER_PORTS);
        lmc = number("lmc", values.getOrDefault("lmc", "0"), 0, MAX_LMC);
    }

    public static Topology parse(String spec) {
        String[] parts = spec.replaceAll("\\s", "").toLowerCase(Locale.ROOT).split(":", 2);
        String parameters = parts.length == 2 ? parts[1] : "";
        String[] countAndRest = parameters.split(",", 2);
        return switch (parts[0]) {
            case "star" ->
                new TopologySpec(countAndRest.length == 2 ? countAndRest[1] : "", List.of()).star(countAndRest[0]);
            case "fat-tree" -> new TopologySpec(parameters, List.of("radix", "levels")).fatTree();
            default -> throw new IllegalArgumentException("'" + spec + "' is not a topology: give " + FORMS);
        };
    }

    private Topology star(String hosts) {
        int portsPerHost = adaptersPerHost * portsPerAdapter;
        return tree(portsPerHost * number("the number of hosts", hosts, 1, Switch.MAX_PORTS / portsPerHost), 1);
    }

    private Topology fatTree() {
        int radix = number("radix", values.getOrDefault("radix", "4"), 2, Switch.MAX_PORTS);
        int levels = number("levels", values.getOrDefault("levels", "2"), 1, MAX_LEVELS);
        if (radix % 2 != 0) {
            throw new IllegalArgumentException("radix must be even, not " + radix);
        }
        double lids = Math.pow(radix / 2.0, levels - 1) * ((radix << lmc) + 2 * levels - 1) + (1 << lmc) - 1;
        if (lids > Lrh.LAST_UNICAST_LID) {
            throw new IllegalArgumentException("radix=%d,levels=%d needs %.0f LIDs, and a subnet has only %d LIDs"
                    .formatted(radix, levels, lids, Lrh.LAST_UNICAST_LID));
        }
        return tree(radix, levels);
    }

    private static int number(String name, String text, int lowest, int highest) {
        int value = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
        if (value < lowest || value > highest) {
            throw new IllegalArgumentException(
                    name + " must be a number from " + lowest + " to " + highest + ", not '" + text + "'");
        }
        return value;
    }

    /** The top tier faces down with all its ports, the others with half. */
    private Topology tree(int radix, int levels) {
        int half = radix / 2;
        int topSwitches = Math.powExact(half, levels - 1);
        int tierSwitches = 2 * topSwitches;
        int hostPorts = radix * topSwitches;
        int perLeaf = levels == 1 ? radix : half;
        if (hostPorts % (adaptersPerHost * portsPerAdapter) != 0) {
            throw new IllegalArgumentException("the leaves' %d ports do not divide among hosts of %d ports each"
                    .formatted(hostPorts, adaptersPerHost * portsPerAdapter));
        }
        int adapters = hostPorts / portsPerAdapter;
        for (int i = 0; i < adapters; i++) {
            nodes.add(new Topology.NodePlan(i / adaptersPerHost + 1, HOST_GUIDS + 16L * (i + 1), portsPerAdapter));
        }
        for (int i = 0; i < hostPorts; i++) {
            cables.add(new Topology.Cable(
                    i / portsPerAdapter, i % portsPerAdapter + 1, adapters + i / perLeaf, i % perLeaf + 1));
        }
        for (int i = 0; i < tierSwitches * (levels - 1) + topSwitches; i++) {
            nodes.add(new Topology.NodePlan(Topology.NodePlan.SWITCH, SWITCH_GUIDS + i + 1, radix));
        }
        // A switch's links go to those above it whose index differs from its own in this tier's digit alone.
        for (int tier = 0, unit = 1; tier < levels - 1; tier++, unit *= half) {
            int first = adapters + tier * tierSwitches;
            for (int i = 0; i < tierSwitches; i++) {
                int digit = tier == levels - 2 ? i / unit : i / unit % half;
                for (int up = 0; up < half; up++) {
                    int parent = first + tierSwitches + i + (up - digit) * unit;
                    cables.add(new Topology.Cable(first + i, half + up + 1, parent, digit + 1));
                }
            }
        }
        return new Topology(nodes, cables, lmc);
    }
}
