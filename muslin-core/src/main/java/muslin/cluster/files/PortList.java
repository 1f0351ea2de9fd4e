package muslin.cluster.files;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.cluster.Topology;

/** Reads the lines of {@code ibnetdiscover -p}. They give only the GUIDs of ports, so each end port is a node of its own. */
final class PortList {
    private static final String END = "(SW|CA|RT)\\s+(?:(\\S+)\\s+)?(\\d{1,3})\\s+(0x\\S+)\\s+";
    private static final Pattern START = Pattern.compile("(?:SW|CA|RT)\\s+[-\\d]");
    private static final Pattern OWN_END = Pattern.compile(END + "(\\S+)\\s+(\\S+)\\s+");
    private static final Pattern FAR_END = Pattern.compile("-\\s+" + END + "\\(\\s*'(.*)'\\s*\\)");
    private static final Pattern UNCABLED = Pattern.compile("'(.*)'");
    private static final Pattern BETWEEN_DESCRIPTIONS = Pattern.compile("'\\s+-\\s+'");

    private final Draft draft;
    private final Rates rates;

    PortList(Draft draft, Rates rates) {
        this.draft = draft;
        this.rates = rates;
    }

    static boolean isEntry(String content) {
        return START.matcher(content).lookingAt();
    }

    void read(Line line, String content) {
        Matcher own = OWN_END.matcher(content);
        String rest = own.lookingAt() ? content.substring(own.end()) : "";
        Matcher far = FAR_END.matcher(rest);
        Matcher uncabled = UNCABLED.matcher(rest);
        boolean cabled = far.matches();
        if (!cabled && !uncabled.matches()) {
            throw line.mistake("this line is cut off, or is not as 'ibnetdiscover -p' prints it");
        }
        int port = Integer.parseInt(own.group(3));
        DraftNode node = draft.find(id(own));
        if (node == null) {
            node = add(line, own, port);
            node.description = cabled ? BETWEEN_DESCRIPTIONS.split(far.group(5), 2)[0] : uncabled.group(1);
        }
        node.port(line, port);
        if (cabled) {
            node.cable(
                    port,
                    new DraftNode.Peer(
                            line,
                            id(far),
                            Integer.parseInt(far.group(3)),
                            rates.named(line, own.group(5) + own.group(6))));
        }
    }

    private DraftNode add(Line line, Matcher end, int port) {
        DraftNode node = draft.add(line, kind(end), id(end), Draft.AS_MANY_AS_USED);
        node.guid = draft.guid(line, end.group(4));
        DraftNode.Socket address = node.address(line, port);
        address.guid = node.guid;
        address.lid = draft.lid(line, Objects.requireNonNullElse(end.group(2), ""));
        return node;
    }

    private static Topology.Kind kind(Matcher end) {
        return switch (end.group(1)) {
            case "SW" -> Topology.Kind.SWITCH;
            case "CA" -> Topology.Kind.ADAPTER;
            default -> Topology.Kind.ROUTER;
        };
    }

    private static String id(Matcher end) {
        return NetText.idPrefix(kind(end)) + end.group(4).substring(2).toLowerCase(Locale.ROOT);
    }
}
