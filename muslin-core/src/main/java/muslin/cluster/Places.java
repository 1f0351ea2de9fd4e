package muslin.cluster;

import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.adapter.Adapter;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.text.Nearest;

/** Finds nodes and ports by what users call them. */
public final class Places {
    private final Cluster cluster;

    public Places(Cluster cluster) {
        this.cluster = cluster;
    }

    /** By name, GUID or description, in any letter case. */
    public Node node(String name) {
        String wanted = name.strip().toLowerCase(Locale.ROOT);
        for (Node node : cluster.nodes()) {
            if (aliases(node).contains(wanted)) {
                return node;
            }
        }
        throw new IllegalArgumentException("nothing is called '" + name + "': this fabric has "
                + range("node", cluster.hosts().size()) + " and "
                + range("switch", cluster.switches().size()) + "; the nearest names are "
                + Nearest.to(name, cluster.nodes().stream().map(Node::name).toList()));
    }

    public Host host(String name) {
        Node node = node(name);
        for (Host host : cluster.hosts()) {
            if (node instanceof Adapter adapter && host.adapters().contains(adapter)) {
                return host;
            }
        }
        throw new IllegalArgumentException("'" + name + "' is a switch, not a host");
    }

    /** The one port of {@code NODE:PORT}, or all of a node's. */
    public List<Port> ports(String place) {
        Matcher withPort = Pattern.compile("(.*):([0-9]{1,3})").matcher(place.strip());
        if (!withPort.matches()) {
            return node(place).ports();
        }
        Node node = node(withPort.group(1));
        int number = Integer.parseInt(withPort.group(2));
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

    /** Everything that a node answers to, in lower case, its name first. */
    public static List<String> aliases(Node node) {
        var aliases = new LinkedHashSet<>(
                List.of(node.name().toLowerCase(Locale.ROOT), node.description().toLowerCase(Locale.ROOT)));
        addGuid(aliases, node.guid());
        for (EndPort port : node.endPorts()) {
            addGuid(aliases, port.address().guid());
        }
        return List.copyOf(aliases);
    }

    private static void addGuid(Set<String> aliases, long guid) {
        String digits = HexFormat.of().toHexDigits(guid);
        aliases.addAll(List.of(digits, "0x" + digits, "0x" + Long.toHexString(guid), grouped(guid)));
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
        return prefix + 1 + (count > 1 ? " to " + prefix + count : "");
    }
}
