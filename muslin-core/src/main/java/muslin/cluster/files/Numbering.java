package muslin.cluster.files;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import muslin.cluster.Topology;

/** Decides which node is {@code node1}, {@code switch1} and so on. */
final class Numbering {
    private Numbering() {}

    /** Hosts with their adapters, then routers, then switches. */
    static List<DraftNode> order(List<DraftNode> nodes) {
        var further = new HashMap<DraftNode, List<DraftNode>>();
        for (DraftNode node : nodes) {
            if (node.firstOfHost != null) {
                further.computeIfAbsent(node.firstOfHost, _ -> new ArrayList<>())
                        .add(node);
            }
        }
        var ordered = new ArrayList<DraftNode>();
        for (DraftNode first : ofKind(nodes, Topology.Kind.ADAPTER, "node")) {
            ordered.add(first);
            ordered.addAll(further.getOrDefault(first, List.of()));
        }
        ordered.addAll(ofKind(nodes, Topology.Kind.ROUTER, "router"));
        ordered.addAll(ofKind(nodes, Topology.Kind.SWITCH, "switch"));
        return ordered;
    }

    /** In the file's order. But a node that the file calls "Switch2" is the second, or that name would mean two. */
    private static List<DraftNode> ofKind(List<DraftNode> all, Topology.Kind kind, String prefix) {
        List<DraftNode> nodes = all.stream()
                .filter(node -> node.kind == kind && node.firstOfHost == null)
                .toList();
        Pattern numbered = Pattern.compile(prefix + "([1-9]\\d{0,8})", Pattern.CASE_INSENSITIVE);
        var claimed = new HashMap<Integer, DraftNode>();
        var rest = new ArrayDeque<DraftNode>();
        for (DraftNode node : nodes) {
            Matcher name = numbered.matcher(node.id);
            int number = name.matches() ? Integer.parseInt(name.group(1)) : Integer.MAX_VALUE;
            if (number > nodes.size() || claimed.putIfAbsent(number, node) != null) {
                rest.add(node);
            }
        }
        return IntStream.rangeClosed(1, nodes.size())
                .mapToObj(number -> claimed.computeIfAbsent(number, _ -> rest.remove()))
                .toList();
    }
}
