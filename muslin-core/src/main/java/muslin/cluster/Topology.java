package muslin.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import muslin.fabric.LinkRate;
import muslin.fabric.Node;
import muslin.wire.Lrh;
import org.jspecify.annotations.Nullable;

/**
 * A cabling plan. Cables name nodes by their index in the list.
 *
 * @param portAliases further names for ports, as ibsim's files give them
 */
public record Topology(List<NodePlan> nodes, List<Cable> cables, Map<String, End> portAliases) {
    public static final int MAX_LMC = 7;

    /** Several times what the largest subnets have. */
    public static final int MAX_PORTS = 1_000_000;

    /** What a node is. */
    public enum Kind {
        ADAPTER,
        ROUTER,
        SWITCH
    }

    /** What NodeInfo says of a node. */
    public record Identity(long guid, long systemGuid, int vendorId, int deviceId) {
        public static Identity of(long guid) {
            return new Identity(guid, guid, Node.VENDOR_ID, Node.DEVICE_ID);
        }
    }

    /** An end port, with 2^{@code lmc} LIDs. With LID 0, the subnet manager chooses them. */
    public record Address(long guid, int lid, int lmc) {}

    /**
     * One node.
     *
     * @param host an adapter's host, or else 0. Hosts count from 1, in the order of the list
     * @param id what a file calls the node
     * @param description null for one that is made of the node's name
     * @param addresses one for each port, or for a switch one for port 0
     */
    public record NodePlan(
            Kind kind,
            int host,
            @Nullable String id,
            @Nullable String description,
            Identity identity,
            int ports,
            List<Address> addresses) {
        public boolean isSwitch() {
            return kind == Kind.SWITCH;
        }

        /** The address at which a port is reached. */
        public Address address(int port) {
            return addresses.get(isSwitch() ? 0 : port - 1);
        }
    }

    /** A port of a node. */
    public record End(int node, int port) {}

    /** One link. Without a rate it has the default one. */
    public record Cable(End one, End other, @Nullable LinkRate rate) {
        public LinkRate rateOrDefault() {
            return rate != null ? rate : LinkRate.DEFAULT;
        }
    }

    /** What a node goes by. Only an adapter has a device name. */
    public record Label(String name, String description, String device) {}

    public int count(Kind kind) {
        return (int) nodes.stream().filter(node -> node.kind == kind).count();
    }

    /** One for each node. A host's further adapters count on from the number that the first one's name ends in. */
    public List<Label> labels(String firstDevice) {
        String stem = firstDevice.replaceFirst("[0-9]{1,3}$", "");
        int firstNumber = Integer.parseInt("0" + firstDevice.substring(stem.length()));
        var labels = new ArrayList<Label>(nodes.size());
        int[] adaptersOfHost = new int[nodes.size() + 1];
        int switches = 0;
        int routers = 0;
        for (NodePlan node : nodes) {
            Label own = switch (node.kind) {
                case SWITCH -> plain("switch" + ++switches);
                case ROUTER -> plain("router" + ++routers);
                case ADAPTER -> {
                    int index = adaptersOfHost[node.host]++;
                    String host = Host.nameOf(node.host);
                    String device = index == 0 ? firstDevice : stem + (firstNumber + index);
                    yield new Label(index == 0 ? host : host + "/" + device, host + " " + device, device);
                }
            };
            labels.add(node.description == null ? own : new Label(own.name, node.description, own.device));
        }
        return labels;
    }

    private static Label plain(String name) {
        return new Label(name, name, "");
    }

    /** Refuses a subnet that needs more LIDs or ports than there can be. The counts may be beyond any integer. */
    public static void checkSize(double lids, double ports) {
        if (lids > Lrh.LAST_UNICAST_LID) {
            throw new IllegalArgumentException("this topology needs at least %.0f LIDs, and a subnet has only %d LIDs"
                    .formatted(lids, Lrh.LAST_UNICAST_LID));
        }
        if (ports > MAX_PORTS) {
            throw new IllegalArgumentException(
                    "this topology has at least %.0f ports, and the limit is %d".formatted(ports, MAX_PORTS));
        }
    }
}
