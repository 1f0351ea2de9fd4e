package muslin.cluster;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import muslin.fabric.EndPort;
import muslin.fabric.Node;

/** An index of what the nodes answer to, as they were when it was made. A node is given by its index. */
final class Names {
    private static final Pattern GUID =
            Pattern.compile("(?:0x|[hsr]-)(\\p{XDigit}{1,16})|(\\p{XDigit}{16}|\\p{XDigit}{4}(?::\\p{XDigit}{4}){3})");

    /** Names, ids, descriptions, and the first words of those. The earlier kind takes a text that two would have. */
    private static final int KINDS_OF_TEXT = 4;

    private final List<Node> nodes;
    private final List<Topology.NodePlan> plans;

    /** Texts are in lower case, and GUIDs are {@code 0x} and 16 digits. */
    private final Map<String, List<Integer>> bearers;

    Names(List<Node> nodes, List<Topology.NodePlan> plans) {
        this.nodes = nodes;
        this.plans = plans;
        bearers = HashMap.newHashMap(KINDS_OF_TEXT * nodes.size());
        List<List<String>> keys =
                IntStream.range(0, nodes.size()).mapToObj(this::keys).toList();
        for (int kind = 0; kind < KINDS_OF_TEXT; kind++) {
            var ofKind = new HashMap<String, List<Integer>>();
            for (int node = 0; node < nodes.size(); node++) {
                String key = keys.get(node).get(kind);
                if (!key.isEmpty() && !bearers.containsKey(key)) {
                    ofKind.computeIfAbsent(key, _ -> new ArrayList<>(1)).add(node);
                }
            }
            bearers.putAll(ofKind);
        }
        for (int node = 0; node < nodes.size(); node++) {
            bearers.putIfAbsent(keys.get(node).get(KINDS_OF_TEXT), List.of(node));
        }
        for (int node = 0; node < nodes.size(); node++) {
            for (String portGuid :
                    keys.get(node).subList(KINDS_OF_TEXT + 1, keys.get(node).size())) {
                bearers.putIfAbsent(portGuid, List.of(node));
            }
        }
    }

    /** One text of each kind, which may be empty, then the node's GUID and those of its ports. */
    private List<String> keys(int index) {
        Node node = nodes.get(index);
        String description = folded(node.description());
        var keys = new ArrayList<>(List.of(
                folded(node.name()),
                folded(Objects.requireNonNullElse(plans.get(index).id(), "")),
                description,
                description.substring(0, Math.max(0, description.indexOf(' '))),
                key(node.guid())));
        for (EndPort port : node.endPorts()) {
            keys.add(key(port.address().guid()));
        }
        return keys;
    }

    private static String folded(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }

    private static String key(long guid) {
        return "0x" + HexFormat.of().toHexDigits(guid);
    }

    /** The nodes that answered to the text and still do. */
    List<Integer> find(String text) {
        String wanted = folded(text);
        Matcher guid = GUID.matcher(wanted);
        String key = bearers.containsKey(wanted) || !guid.matches()
                ? wanted
                : key(Long.parseUnsignedLong(
                        Objects.requireNonNullElse(guid.group(1), wanted).replace(":", ""), 16));
        List<Integer> found = bearers.getOrDefault(key, List.of()).stream()
                .filter(node -> keys(node).contains(key))
                .toList();
        // ibsim tells ids apart by their letter case.
        List<Integer> exact = found.stream()
                .filter(node -> text.strip().equals(plans.get(node).id()))
                .toList();
        return exact.isEmpty() ? found : exact;
    }

    int indexOf(Node node) {
        return requireNonNull(bearers.get(folded(node.name()))).getFirst();
    }

    /** What the node alone answers to, its name first. */
    List<String> own(int node) {
        var own = new ArrayList<String>();
        for (String key : keys(node)) {
            if (List.of(node).equals(bearers.get(key)) && !own.contains(key)) {
                own.add(key);
            }
        }
        return own;
    }
}
