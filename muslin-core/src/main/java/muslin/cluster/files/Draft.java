package muslin.cluster.files;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.cluster.Topology;
import muslin.fabric.LinkRate;
import muslin.fabric.Switch;
import muslin.text.Nearest;
import muslin.wire.Lrh;
import org.jspecify.annotations.Nullable;

/** What files say of a topology, before it is known to add up. */
public final class Draft {
    /** For a number of ports that a file does not give. */
    public static final int AS_MANY_AS_USED = 0;

    /** Ten times the file of the largest subnet. */
    public static final int MAX_BYTES = 256 << 20;

    private static final Pattern GUID = Pattern.compile("(?:0[xX])?0*(\\p{XDigit}{1,16})");
    private static final Pattern NUMBER = Pattern.compile("0*(\\d{1,9})|0[xX]0*(\\p{XDigit}{1,7})");

    private record Alias(DraftNode node, int port) {}

    private final Consumer<String> warnings;
    private final Map<String, DraftNode> nodes = new LinkedHashMap<>();
    private final Map<String, Alias> aliases = new LinkedHashMap<>();
    private int ports;

    public Draft(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    void warn(Line line, String message) {
        warnings.accept(line + ": warning: " + message);
    }

    public DraftNode add(Line line, Topology.Kind kind, String id, int portCount) {
        if (portCount > Switch.MAX_PORTS) {
            throw line.mistake("a node has at most " + Switch.MAX_PORTS + " ports, not " + portCount);
        }
        var node = new DraftNode(line, kind, id, portCount);
        DraftNode namesake = nodes.putIfAbsent(id, node);
        if (namesake != null) {
            throw line.mistake(node + " is already defined at " + namesake.line.seenFrom(line));
        }
        ports += portCount;
        checkSize(line, nodes.size(), ports);
        return node;
    }

    static void checkSize(Line line, int lids, int ports) {
        try {
            Topology.checkSize(lids, ports);
        } catch (IllegalArgumentException tooLarge) {
            throw line.mistake(String.valueOf(tooLarge.getMessage()));
        }
    }

    @Nullable
    DraftNode find(String id) {
        return nodes.get(id);
    }

    /** The line is blamed if there is no such node. */
    public DraftNode node(Line asking, String id) {
        DraftNode node = nodes.get(id);
        if (node == null) {
            throw asking.mistake("no node is called \"%s\": the file is cut off, or the name is wrong%s"
                    .formatted(id, nodes.isEmpty() ? "" : "; the nearest are " + Nearest.to(id, nodes.keySet())));
        }
        return node;
    }

    void alias(Line line, String name, DraftNode node, int port, @Nullable LinkRate rate) {
        node.port(line, port).aliasRate = rate;
        if (aliases.putIfAbsent(name, new Alias(node, port)) != null) {
            throw line.mistake("the alias \"" + name + "\" is already in use");
        }
    }

    /** Hexadecimal, with or without {@code 0x}. Anything else gets a warning, and claims 0. */
    public DraftNode.Claim guid(Line line, String text) {
        Matcher digits = GUID.matcher(text.strip().replace(":", ""));
        long guid = digits.matches() ? Long.parseUnsignedLong(digits.group(1), 16) : 0;
        if (guid == 0 || guid == -1) {
            warn(line, "'" + text + "' is not a GUID, and is replaced");
        }
        return new DraftNode.Claim(guid == -1 ? 0 : guid, line);
    }

    /** LID 0 is that of a port that has none yet. What is not a unicast LID gets a warning, and claims 0. */
    public DraftNode.Claim lid(Line line, String text) {
        return new DraftNode.Claim(upTo(Lrh.LAST_UNICAST_LID, "a LID", line, text), line);
    }

    public int lmc(Line line, String text) {
        return upTo(Topology.MAX_LMC, "an LMC", line, text);
    }

    private int upTo(int highest, String what, Line line, String text) {
        Matcher number = NUMBER.matcher(text);
        int value = !number.matches()
                ? -1
                : number.group(1) != null ? Integer.parseInt(number.group(1)) : Integer.parseInt(number.group(2), 16);
        if (value < 0 || value > highest) {
            warn(line, "'" + text + "' is not " + what + " (0 to " + highest + "), and is replaced");
            return 0;
        }
        return value;
    }

    /** Checks that both ends of every cable agree, and settles the names, GUIDs and LIDs. */
    public Topology finish(Path file) {
        if (nodes.isEmpty()) {
            throw new IllegalArgumentException(file
                    + ": it has no nodes: give the output of ibnetdiscover, an ibsim net file or a topology in YAML");
        }
        List<DraftNode> inFileOrder = List.copyOf(nodes.values());
        List<DraftNode> numbered = Numbering.order(inFileOrder);
        for (int i = 0; i < numbered.size(); i++) {
            numbered.get(i).index = i;
        }
        inFileOrder.forEach(this::followAliases);
        var cables = new ArrayList<Topology.Cable>();
        for (DraftNode node : inFileOrder) {
            for (int port = 1; port <= node.ports(); port++) {
                DraftNode.Peer peer = node.peer(port);
                if (peer != null) {
                    join(node, port, peer, cables);
                }
            }
        }
        var ends = new LinkedHashMap<String, Topology.End>();
        aliases.forEach((name, alias) -> ends.put(name, new Topology.End(alias.node.index, alias.port)));
        var identities = new Identities(this, inFileOrder);
        var plans = new ArrayList<Topology.NodePlan>();
        int hosts = 0;
        for (DraftNode node : numbered) {
            boolean isAdapter = node.kind == Topology.Kind.ADAPTER;
            hosts += isAdapter && node.firstOfHost == null ? 1 : 0;
            plans.add(identities.plan(node, isAdapter ? hosts : 0));
        }
        return new Topology(plans, cables, ends);
    }

    /** A port with an alias is cabled by the line that names the alias. */
    private void followAliases(DraftNode node) {
        for (int port = 1; port <= node.ports() && !aliases.isEmpty(); port++) {
            DraftNode.Peer peer = node.peer(port);
            Alias alias = peer == null ? null : aliases.get(peer.id());
            if (peer != null && alias != null) {
                node.port(peer.line(), port).peer =
                        new DraftNode.Peer(peer.line(), alias.node.id, alias.port, peer.rate());
                alias.node.cable(
                        alias.port,
                        new DraftNode.Peer(
                                peer.line(), node.id, port, alias.node.port(peer.line(), alias.port).aliasRate));
            }
        }
    }

    private void join(DraftNode node, int port, DraftNode.Peer peer, List<Topology.Cable> cables) {
        Line line = peer.line();
        DraftNode far = node(line, peer.id());
        DraftNode.Peer back = far.port(line, peer.port()).peer;
        if (back == null) {
            throw line.mistake(
                    "port %d of %s, defined at %s, has no cable back to here: the file is cut off, or a line is missing"
                            .formatted(peer.port(), far, far.line.seenFrom(line)));
        }
        if (!node(back.line(), back.id()).equals(node) || back.port() != port) {
            throw far.cabledTwice(line, peer.port(), back);
        }
        if (far.equals(node) && peer.port() == port) {
            throw line.mistake("port " + port + " of " + node + " is cabled to itself");
        }
        DraftNode.Socket own = node.port(line, port);
        DraftNode.Socket address = far.address(line, peer.port());
        address.guid = address.guid != null ? address.guid : own.peerGuid;
        address.lid = address.lid != null ? address.lid : own.peerLid;
        if (far.index > node.index || (far.equals(node) && peer.port() > port)) {
            cables.add(new Topology.Cable(
                    new Topology.End(node.index, port),
                    new Topology.End(far.index, peer.port()),
                    agreed(peer.rate(), back.rate())));
        }
    }

    /** Ends that differ settle on the lesser width and the lesser speed, as real ones do. */
    private static @Nullable LinkRate agreed(@Nullable LinkRate one, @Nullable LinkRate other) {
        if (one == null || other == null || one.equals(other)) {
            return one != null ? one : other;
        }
        return LinkRate.of(Math.min(one.width(), other.width()), Collections.min(List.of(one.speed(), other.speed())));
    }
}
