package muslin.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import muslin.fabric.Node;
import muslin.fabric.Switch;
import muslin.wire.Lrh;

/** Generates a topology from {@code star:N} or {@code fat-tree:radix=K,levels=L}. Hosts come first, then each tier. */
public final class TopologySpec {
    private static final String FORMS = "star:N or fat-tree:radix=K,levels=L";
    private static final int MAX_LEVELS = 8;
    private static final long HOST_GUIDS = (long) Node.VENDOR_ID << 40;
    private static final long SWITCH_GUIDS = HOST_GUIDS | 1L << 32;

    private final List<Topology.NodePlan> nodes = new ArrayList<>();
    private final List<Topology.Cable> cables = new ArrayList<>();

    private TopologySpec() {}

    public static Topology parse(String spec) {
        String[] parts = spec.replaceAll("\\s", "").toLowerCase(Locale.ROOT).split(":", 2);
        String parameters = parts.length == 2 ? parts[1] : "";
        return switch (parts[0]) {
            case "star" -> new TopologySpec().tree(number("the number of hosts", parameters, 1, Switch.MAX_PORTS), 1);
            case "fat-tree" -> parseFatTree(parameters);
            default -> throw new IllegalArgumentException("'" + spec + "' is not a topology: give " + FORMS);
        };
    }

    private static Topology parseFatTree(String parameters) {
        var values = new HashMap<String, String>();
        for (String parameter : parameters.isEmpty() ? new String[0] : parameters.split(",", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair.length != 2 || !(pair[0].equals("radix") || pair[0].equals("levels"))) {
                throw new IllegalArgumentException("a fat tree takes radix=K and levels=L, not '" + parameter + "'");
            }
            if (values.put(pair[0], pair[1]) != null) {
                throw new IllegalArgumentException(pair[0] + " is given twice");
            }
        }
        int radix = number("radix", values.getOrDefault("radix", "4"), 2, Switch.MAX_PORTS);
        int levels = number("levels", values.getOrDefault("levels", "2"), 1, MAX_LEVELS);
        if (radix % 2 != 0) {
            throw new IllegalArgumentException("radix must be even, not " + radix);
        }
        double nodeCount = Math.pow(radix / 2.0, levels - 1) * (radix + 2 * levels - 1);
        if (nodeCount > Lrh.LAST_UNICAST_LID) {
            throw new IllegalArgumentException("radix=%d,levels=%d makes %.0f nodes, and a subnet has only %d LIDs"
                    .formatted(radix, levels, nodeCount, Lrh.LAST_UNICAST_LID));
        }
        return new TopologySpec().tree(radix, levels);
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
        int hosts = radix * topSwitches;
        int hostsPerLeaf = levels == 1 ? radix : half;
        for (int host = 0; host < hosts; host++) {
            nodes.add(new Topology.NodePlan(false, HOST_GUIDS + 16L * (host + 1), 1));
            cables.add(new Topology.Cable(host, 1, hosts + host / hostsPerLeaf, host % hostsPerLeaf + 1));
        }
        for (int i = 0; i < tierSwitches * (levels - 1) + topSwitches; i++) {
            nodes.add(new Topology.NodePlan(true, SWITCH_GUIDS + i + 1, radix));
        }
        // A switch's links go to those above it whose index differs from its own in this tier's digit alone.
        for (int tier = 0, unit = 1; tier < levels - 1; tier++, unit *= half) {
            int first = hosts + tier * tierSwitches;
            for (int i = 0; i < tierSwitches; i++) {
                int digit = tier == levels - 2 ? i / unit : i / unit % half;
                for (int up = 0; up < half; up++) {
                    int parent = first + tierSwitches + i + (up - digit) * unit;
                    cables.add(new Topology.Cable(first + i, half + up + 1, parent, digit + 1));
                }
            }
        }
        return new Topology(nodes, cables);
    }
}
