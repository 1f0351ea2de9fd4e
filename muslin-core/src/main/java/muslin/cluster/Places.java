package muslin.cluster;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muslin.adapter.Adapter;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.text.Nearest;

/** Finds nodes and ports by what users call them. */
public final class Places {
    /** {@code NODE:PORT}, or as ibsim has it, {@code NODE[PORT]}. */
    private static final Pattern WITH_PORT = Pattern.compile("(.*?)(?::([0-9]{1,3})|\\s*\\[([0-9]{1,3})])");

    private static final int LISTED = 4;

    private final Cluster cluster;

    public Places(Cluster cluster) {
        this.cluster = cluster;
    }

    /** By name, a file's id, GUID, description or the description's first word, in any letter case and quoted or not. */
    public Node node(String name) {
        return cluster.nodes().get(indexOf(name));
    }

    private int indexOf(String name) {
        List<Integer> found = find(name);
        if (found.isEmpty()) {
            throw new IllegalArgumentException("nothing is called '" + name + "': this fabric has "
                    + range("node", cluster.hosts().size()) + " and "
                    + range("switch", cluster.switches().size())
                    + "; the nearest names are " + Nearest.to(name, allNames()));
        }
        if (found.size() > 1) {
            throw new IllegalArgumentException("'" + name + "' fits " + found.size() + " nodes: give one of "
                    + found.stream()
                            .limit(LISTED)
                            .map(index -> cluster.nodes().get(index).name())
                            .collect(Collectors.joining(", "))
                    + (found.size() > LISTED ? ", ..." : ""));
        }
        return found.getFirst();
    }

    private List<Integer> find(String name) {
        String text = unquoted(name);
        List<Integer> found = cluster.names(false).find(text);
        return found.isEmpty() ? cluster.names(true).find(text) : found;
    }

    private static String unquoted(String name) {
        return name.strip().replaceFirst("^\"(.*)\"$", "$1");
    }

    private List<String> allNames() {
        var names = new ArrayList<String>();
        cluster.nodes().forEach(node -> names.add(node.name()));
        for (Topology.NodePlan plan : cluster.options().topology().nodes()) {
            Stream.of(plan.id(), plan.description()).filter(Objects::nonNull).forEach(names::add);
        }
        return names;
    }

    public Host host(String name) {
        int index = indexOf(name);
        Topology.NodePlan plan = cluster.options().topology().nodes().get(index);
        if (plan.host() == 0) {
            throw new IllegalArgumentException("'" + name + "' is a " + Nearest.label(plan.kind()) + ", not a host"
                    + cabledHost(cluster.nodes().get(index)));
        }
        return cluster.hosts().get(plan.host() - 1);
    }

    /** ibsim lets programs attach to a switch, so its users will ask for one. */
    private static String cabledHost(Node node) {
        return node.ports().stream()
                .map(Port::peer)
                .filter(Objects::nonNull)
                .map(Port::node)
                .filter(peer -> peer instanceof Adapter && !peer.isRouter())
                .findFirst()
                .map(peer -> "; " + peer.name() + " is cabled to it")
                .orElse("");
    }

    /** The one port of {@code NODE:PORT}, {@code NODE[PORT]} or an ibsim alias, or all of a node's. */
    public List<Port> ports(String place) {
        Topology.End alias = cluster.options().topology().portAliases().get(unquoted(place));
        if (alias != null) {
            return List.of(cluster.port(alias));
        }
        Matcher withPort = WITH_PORT.matcher(place.strip());
        if (!withPort.matches() || !cluster.names(false).find(place).isEmpty()) {
            return node(place).ports();
        }
        Node node = node(withPort.group(1));
        int number = Integer.parseInt(Objects.requireNonNullElse(withPort.group(2), withPort.group(3)));
        if (!node.hasPort(number)) {
            throw new IllegalArgumentException(node.name() + " has no port " + number + ": its ports are 1 to "
                    + node.ports().size());
        }
        return List.of(node.port(number));
    }

    /** The cabled ports that a place stands for: {@code NODE:PORT}, a host's first port, or all of a switch's. */
    public List<Port> links(String place) {
        List<Port> ports = ports(place);
        List<Port> cabled = ports.stream().filter(port -> port.peer() != null).toList();
        if (cabled.isEmpty()) {
            throw new IllegalArgumentException("'" + place + "' has no cable");
        }
        return ports.getFirst().node() instanceof Switch ? cabled : cabled.subList(0, 1);
    }

    /** What the node alone answers to, in lower case, its name first. A GUID is {@code 0x} and 16 digits. */
    public List<String> aliases(Node node) {
        Names names = cluster.names(false);
        return names.own(names.indexOf(node));
    }

    /** A GUID as sysfs and {@code ibv_devinfo} print it. */
    public static String grouped(long guid) {
        var text = new StringJoiner(":");
        for (int shift = 48; shift >= 0; shift -= 16) {
            text.add(HexFormat.of().toHexDigits((short) (guid >> shift)));
        }
        return text.toString();
    }

    private static String range(String prefix, int count) {
        return count == 0 ? "no " + prefix : prefix + 1 + (count > 1 ? " to " + prefix + count : "");
    }
}
