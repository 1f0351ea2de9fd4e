package muslin.cluster.console;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muslin.cluster.Cluster;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.wire.PortAddress;

/** What Dump and Route print. */
final class Reports {
    private static final int MAX_HOPS = 64;
    private static final int LIDS_A_LINE = 16;

    private Reports() {}

    /** A node goes by the id that its file gave it. */
    private static Function<Node, String> ids(Cluster cluster) {
        var ids = new HashMap<Node, String>();
        for (int i = 0; i < cluster.nodes().size(); i++) {
            Node node = cluster.nodes().get(i);
            ids.put(
                    node,
                    Objects.requireNonNullElse(
                            cluster.options().topology().nodes().get(i).id(), node.name()));
        }
        return node -> '"' + requireNonNull(ids.get(node)) + '"';
    }

    /** A switch's table is shown only if the switch is asked for alone. */
    static String dump(Cluster cluster, List<Node> nodes) {
        Function<Node, String> id = ids(cluster);
        var text = new StringBuilder();
        for (Node node : nodes) {
            text.append("%s %d %s\tnodeguid %x\tsysimgguid %x\n"
                    .formatted(
                            node instanceof Switch ? "Switch" : "Ca",
                            node.ports().size(),
                            id.apply(node),
                            node.guid(),
                            node.systemGuid()));
            if (node instanceof Switch relay) {
                if (nodes.size() == 1) {
                    appendTable(relay, text);
                }
                PortAddress address = relay.endPorts().getFirst().address();
                text.append("%x\t[0]\t%s\n".formatted(address.guid(), lids(address)));
            }
            for (Port port : node.ports()) {
                Port peer = port.peer();
                PortAddress address = port.endPort().address();
                text.append("%x\t[%d]\t%s\t%s%s %s\n"
                        .formatted(
                                address.guid(),
                                port.number(),
                                peer == null ? "" : id.apply(peer.node()) + "[" + peer.number() + "]",
                                node instanceof Switch ? "" : lids(address) + " ",
                                port.rate(),
                                port.state()));
            }
            text.append('\n');
        }
        return text.append("# dumped ").append(nodes.size()).append(" nodes\n").toString();
    }

    private static String lids(PortAddress address) {
        return "lid %d lmc %d smlid %d".formatted(address.lid(), address.lmc(), address.smLid());
    }

    private static void appendTable(Switch relay, StringBuilder text) {
        for (int first = 0; first <= relay.topLid(); first += LIDS_A_LINE) {
            text.append(IntStream.rangeClosed(first, Math.min(relay.topLid(), first + LIDS_A_LINE - 1))
                    .mapToObj(lid -> "[" + lid + "]" + (relay.route(lid) == Switch.NO_ROUTE ? "-" : relay.route(lid)))
                    .collect(joining(" ", "#\tForwarding table: ", "\n")));
        }
    }

    static String route(Cluster cluster, int fromLid, int toLid) {
        Function<Node, String> id = ids(cluster);
        Port port = portWith(cluster, fromLid);
        Port target = portWith(cluster, toLid);
        var text = new StringBuilder(
                "From node %s port %d lid %d\n".formatted(id.apply(port.node()), port.number(), fromLid));
        for (int hops = 0; !port.endPort().equals(target.endPort()); hops++) {
            int out = port.node() instanceof Switch relay ? relay.route(toLid) : hops == 0 ? port.number() : 0;
            Port peer = port.node().hasPort(out) ? port.node().port(out).peer() : null;
            if (peer == null || peer.state() != PortState.ACTIVE || hops == MAX_HOPS) {
                throw new IllegalArgumentException("the route to LID " + toLid
                        + (hops == MAX_HOPS
                                ? " goes round in circles"
                                : " ends at " + id.apply(port.node())
                                        + (port.node().hasPort(out) ? ", whose port " + out + " is not active" : "")));
            }
            port = peer;
            text.append("[%d] -> %s[%d]\n".formatted(out, id.apply(port.node()), port.number()));
        }
        return text.append("To node %s port %d lid %d\n".formatted(id.apply(port.node()), target.number(), toLid))
                .toString();
    }

    private static Port portWith(Cluster cluster, int lid) {
        return cluster.nodes().stream()
                .flatMap(node -> node instanceof Switch relay ? Stream.of(relay.ownPort()) : node.ports().stream())
                .filter(port -> port.endPort().address().owns(lid))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no port has LID " + lid));
    }
}
