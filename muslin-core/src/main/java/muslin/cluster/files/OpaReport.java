package muslin.cluster.files;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import muslin.cluster.Topology;
import muslin.fabric.LinkRate;
import muslin.fabric.LinkSpeed;
import muslin.fabric.Switch;
import muslin.text.Xml;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.helpers.DefaultHandler;

/** Reads the XML of {@code opareport -o topology} or {@code -o snapshot}, and the expected topologies that opa-fm takes. */
public final class OpaReport extends DefaultHandler {
    /** The elements that name one end of a link. */
    private static final Set<String> ENDS = Set.of("Port", "From", "To");

    private static final int MAX_DEPTH = 32;

    /** An open element, with the values of the children that it has had so far. */
    private record Element(String name, Line line, Map<String, String> values, List<Element> ends) {
        @Nullable
        String get(String child) {
            return values.get(child);
        }
    }

    private final Path file;
    private final Draft draft;
    private final ArrayDeque<Element> open = new ArrayDeque<>();
    private final StringBuilder text = new StringBuilder();
    private final List<Element> links = new ArrayList<>();
    private final Map<String, DraftNode> byDescription = new HashMap<>();
    private final Map<String, DraftNode> firstOfHosts = new HashMap<>();
    private @Nullable Locator locator;

    private OpaReport(Path file, Consumer<String> warnings) {
        this.file = file;
        draft = new Draft(warnings);
    }

    public static Topology parse(Path file, String content, Consumer<String> warnings) {
        var report = new OpaReport(file, warnings);
        Xml.scan(file, content, report);
        if (report.links.isEmpty()) {
            throw new IllegalArgumentException(file + ": it has no <Link>: give the output of opareport -o topology");
        }
        report.links.forEach(report::cable);
        return report.draft.finish(file);
    }

    @Override
    public void setDocumentLocator(Locator given) {
        locator = given;
    }

    @Override
    public void startElement(String uri, String local, String name, Attributes attributes) {
        var line = new Line(file, requireNonNull(locator).getLineNumber());
        if (open.size() == MAX_DEPTH) {
            throw line.mistake("elements are nested more than " + MAX_DEPTH + " deep");
        }
        open.push(new Element(name, line, new TreeMap<>(String.CASE_INSENSITIVE_ORDER), new ArrayList<>(0)));
        text.setLength(0);
    }

    @Override
    public void characters(char[] characters, int start, int length) {
        text.append(characters, start, length);
    }

    @Override
    public void endElement(String uri, String local, String name) {
        Element element = open.pop();
        Element parent = open.peek();
        String value = text.toString().strip();
        text.setLength(0);
        if (name.equals("Node")) {
            node(element, parent != null && parent.name.equals("Switches") ? "SW" : "FI");
        } else if (name.equals("Link")) {
            links.add(element);
            Draft.checkSize(element.line, 0, links.size());
        } else if (parent != null && parent.name.equals("Link") && ENDS.contains(name)) {
            parent.ends.add(element);
            if (parent.ends.size() > 2) {
                throw parent.line.mistake("a <Link> has two ports, and this one has more");
            }
        } else if (parent != null && !value.isEmpty()) {
            parent.values.put(name, value);
        }
    }

    /** Finds or makes the node that the element names, by its GUID or else by its description. */
    private DraftNode node(Element element, String usualType) {
        Line line = element.line;
        String guid = element.get("NodeGUID");
        String description = element.get("NodeDesc");
        DraftNode.Claim claim = guid == null ? null : draft.guid(line, guid);
        String id = claim != null && claim.value() != 0 ? "%#018x".formatted(claim.value()) : description;
        if (id == null) {
            throw line.mistake("<" + element.name + "> needs a <NodeGUID> or a <NodeDesc>");
        }
        DraftNode node = id.equals(description) ? byDescription.get(id) : draft.find(id);
        if (node == null) {
            String type =
                    element.values.getOrDefault("NodeType", element.values.getOrDefault("NodeType_Int", usualType));
            String ports = element.get("NumPorts");
            node = draft.add(
                    line,
                    kind(line, id, type),
                    id,
                    ports == null ? Draft.AS_MANY_AS_USED : port(line, "NumPorts", ports));
            node.guid = claim;
            String system = element.get("SystemImageGUID");
            node.systemGuid = system == null ? 0 : draft.guid(line, system).value();
            if (description != null) {
                describe(node, description);
            }
        }
        return node;
    }

    private static Topology.Kind kind(Line line, String id, String type) {
        return switch (type.toUpperCase(Locale.ROOT)) {
            case "FI", "1" -> Topology.Kind.ADAPTER;
            case "SW", "2" -> Topology.Kind.SWITCH;
            default -> throw line.mistake("\"" + id + "\" needs a <NodeType> of FI or SW");
        };
    }

    /** Adapters that are called "HOST hfi1_N" share their host. */
    private void describe(DraftNode node, String description) {
        node.description = description;
        boolean isNew = byDescription.putIfAbsent(description, node) == null;
        if (isNew && !node.isSwitch() && description.matches("\\S+ hfi1_\\d+")) {
            DraftNode first = firstOfHosts.putIfAbsent(description.substring(0, description.indexOf(' ')), node);
            if (first != null) {
                node.joinHostOf(node.line, first);
            }
        }
    }

    private static int port(Line line, String tag, @Nullable String text) {
        if (text == null || !text.matches("\\d{1,3}")) {
            throw line.mistake("<" + tag + "> must be a number from 1 to " + Switch.MAX_PORTS
                    + (text == null ? ", and is missing" : ", not '" + text + "'"));
        }
        return Integer.parseInt(text);
    }

    private void cable(Element link) {
        if (link.ends.size() != 2) {
            throw link.line.mistake("a <Link> has two ports, and this one has " + link.ends.size());
        }
        LinkRate rate = rate(link);
        for (int i = 0; i < 2; i++) {
            Element near = link.ends.get(i);
            Element far = link.ends.get(1 - i);
            node(near, "").cable(portOf(near), new DraftNode.Peer(near.line, node(far, "").id, portOf(far), rate));
        }
    }

    /** An adapter's only port need not be named. */
    private int portOf(Element end) {
        String number = end.get("PortNum");
        return number == null && !node(end, "").isSwitch() ? 1 : port(end.line, "PortNum", number);
    }

    /** A rate does not say how many lanes make it up. They are taken to be fast ones where that adds up. */
    private LinkRate rate(Element link) {
        String rate = Objects.requireNonNullElse(link.get("Rate"), "100g").toLowerCase(Locale.ROOT);
        return switch (rate) {
            case "100g" -> LinkRate.OMNI_PATH;
            case "75g", "50g", "25g" -> LinkRate.of(Integer.parseInt(rate.substring(0, 2)) / 25, LinkSpeed.EDR);
            case "37.5g", "12.5g" ->
                new LinkRate(
                        rate.startsWith("3") ? 3 : 1,
                        LinkSpeed.FDR,
                        LinkRate.parse(rate).femtosecondsPerByte());
            default -> {
                draft.warn(link.line, "'" + rate + "' is not a rate of Omni-Path's, and is replaced by 100g");
                yield LinkRate.OMNI_PATH;
            }
        };
    }
}
