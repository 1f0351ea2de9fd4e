package muslin.cluster.files;

import java.util.List;
import muslin.cluster.ClusterOptions;
import muslin.cluster.Topology;

/** Writes a topology in the DOT language. */
public final class Graphviz {
    private Graphviz() {}

    public static String of(Topology topology) {
        List<Topology.Label> labels = topology.labels(ClusterOptions.DEFAULT_DEVICE_NAME);
        var text = new StringBuilder("graph fabric {\n  overlap=false;\n  edge [fontsize=9];\n");
        for (int i = 0; i < labels.size(); i++) {
            Topology.Label label = labels.get(i);
            String shape = switch (topology.nodes().get(i).kind()) {
                case ADAPTER -> "ellipse";
                case ROUTER -> "diamond";
                case SWITCH -> "box";
            };
            String description =
                    topology.nodes().get(i).description() == null ? "" : "\\n" + escaped(label.description());
            text.append(
                    "  \"%s\" [shape=%s, label=\"%s%s\"];\n".formatted(label.name(), shape, label.name(), description));
        }
        for (Topology.Cable cable : topology.cables()) {
            text.append("  \"%s\" -- \"%s\" [taillabel=%d, headlabel=%d, label=\"%s\"];\n"
                    .formatted(
                            labels.get(cable.one().node()).name(),
                            labels.get(cable.other().node()).name(),
                            cable.one().port(),
                            cable.other().port(),
                            cable.rateOrDefault().spelling()));
        }
        return text.append("}\n").toString();
    }

    /** Labels know both backslash escapes and HTML's entities. */
    private static String escaped(String text) {
        return text.replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;");
    }
}
