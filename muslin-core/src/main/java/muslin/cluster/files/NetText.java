package muslin.cluster.files;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import muslin.cluster.ClusterOptions;
import muslin.cluster.Topology;
import muslin.fabric.LinkRate;

/** Writes a topology as ibnetdiscover would print it. ibsim reads that too. */
public final class NetText {
    private record Far(Topology.End end, LinkRate rate) {}

    private final List<Topology.NodePlan> nodes;
    private final List<Topology.Label> labels;
    private final Map<Topology.End, Far> peers = new HashMap<>();
    private final StringBuilder text = new StringBuilder("#\n# Topology file: written by Muslin\n#\n");

    private NetText(Topology topology) {
        nodes = topology.nodes();
        labels = topology.labels(ClusterOptions.DEFAULT_DEVICE_NAME);
        for (Topology.Cable cable : topology.cables()) {
            peers.put(cable.one(), new Far(cable.other(), cable.rateOrDefault()));
            peers.put(cable.other(), new Far(cable.one(), cable.rateOrDefault()));
        }
    }

    public static String of(Topology topology) {
        var writer = new NetText(topology);
        for (int node = 0; node < topology.nodes().size(); node++) {
            writer.writeNode(node);
        }
        return writer.text.toString();
    }

    static String idPrefix(Topology.Kind kind) {
        return switch (kind) {
            case ADAPTER -> "H-";
            case ROUTER -> "R-";
            case SWITCH -> "S-";
        };
    }

    private void writeNode(int index) {
        Topology.NodePlan node = nodes.get(index);
        Topology.Identity identity = node.identity();
        String keyword = switch (node.kind()) {
            case ADAPTER -> "Ca";
            case ROUTER -> "Rt";
            case SWITCH -> "Switch";
        };
        text.append("\nvendid=%#x\ndevid=%#x\nsysimgguid=%#x\n%sguid=%#x%s\n%s\t%d %s\t\t# \"%s\"%s\n"
                .formatted(
                        identity.vendorId(),
                        identity.deviceId(),
                        identity.systemGuid(),
                        keyword.toLowerCase(Locale.ROOT),
                        identity.guid(),
                        node.isSwitch() ? bracketed(node.address(0)) : "",
                        keyword,
                        node.ports(),
                        id(node),
                        labels.get(index).description(),
                        node.isSwitch() ? " base port 0 " + lids(node.address(0)) : ""));
        for (int port = 1; port <= node.ports(); port++) {
            Far far = peers.get(new Topology.End(index, port));
            if (far != null) {
                Topology.NodePlan peer = nodes.get(far.end.node());
                text.append(port(node, port) + "\t" + id(peer) + port(peer, far.end.port()) + "\t\t# "
                        + (node.isSwitch() ? "" : lids(node.address(port)) + " ")
                        + '"' + labels.get(far.end.node()).description() + "\" lid "
                        + peer.address(far.end.port()).lid() + " " + far.rate + "\n");
            }
        }
    }

    private static String id(Topology.NodePlan node) {
        return '"'
                + idPrefix(node.kind())
                + HexFormat.of().toHexDigits(node.identity().guid())
                + '"';
    }

    private static String port(Topology.NodePlan node, int port) {
        return "[" + port + "]" + (node.isSwitch() ? "" : bracketed(node.address(port)) + " ");
    }

    private static String bracketed(Topology.Address address) {
        return "(" + Long.toHexString(address.guid()) + ")";
    }

    private static String lids(Topology.Address address) {
        return "lid " + address.lid() + " lmc " + address.lmc();
    }
}
