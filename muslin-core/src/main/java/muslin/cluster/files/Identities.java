package muslin.cluster.files;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import muslin.cluster.Topology;
import muslin.fabric.Node;
import muslin.sm.LidSpace;
import org.jspecify.annotations.Nullable;

/** Grants each GUID and LID to the first that claims it, and finds fresh GUIDs for the rest. */
final class Identities {
    private static final long FRESH_GUIDS = (long) Node.VENDOR_ID << 40 | 2L << 32;

    /** Leaves room for the GUIDs of a node's ports. */
    private static final int FRESH_STEP = 256;

    private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");

    private final Draft draft;

    // A port may have its node's GUID, so the two are kept apart.
    private final Map<Long, Line> nodeGuids = new HashMap<>();
    private final Map<Long, Line> portGuids = new HashMap<>();
    private final LidSpace lids = new LidSpace();
    private long fresh = FRESH_GUIDS;

    /** Takes the claims that cannot be granted off the nodes. */
    Identities(Draft draft, List<DraftNode> nodes) {
        this.draft = draft;
        int neededLids = 0;
        int ports = 0;
        for (DraftNode node : nodes) {
            node.guid = grant(node.guid, nodeGuids);
            List<DraftNode.Socket> addresses = node.addresses();
            for (int i = 0; i < addresses.size(); i++) {
                DraftNode.Socket address = addresses.get(i);
                address.guid = grant(address.guid, portGuids);
                address.lid = grantLid(address.lid, address.lmc);
                neededLids += node.isSwitch() || address.peer != null || address.lid != null ? 1 << address.lmc : 0;
            }
            ports += node.ports();
            Draft.checkSize(node.line, neededLids, ports);
        }
    }

    private DraftNode.@Nullable Claim grant(DraftNode.@Nullable Claim claim, Map<Long, Line> granted) {
        if (claim == null || claim.value() == 0) {
            return null;
        }
        Line earlier = granted.putIfAbsent(claim.value(), claim.line());
        if (earlier != null) {
            draft.warn(
                    claim.line(),
                    "GUID %#018x is already given at %s, and is replaced"
                            .formatted(claim.value(), earlier.seenFrom(claim.line())));
        }
        return earlier == null ? claim : null;
    }

    private DraftNode.@Nullable Claim grantLid(DraftNode.@Nullable Claim claim, int lmc) {
        if (claim == null || claim.value() == 0) {
            return null;
        }
        if (lids.take((int) claim.value(), lmc)) {
            return claim;
        }
        draft.warn(
                claim.line(),
                "LID " + claim.value()
                        + (claim.value() % (1 << lmc) == 0 ? " is another port's" : " does not go with LMC " + lmc)
                        + ", and is replaced");
        return null;
    }

    Topology.NodePlan plan(DraftNode node, int host) {
        long guid = node.guid != null ? node.guid.value() : takeFresh(node, nodeGuids);
        var addresses = new ArrayList<Topology.Address>(1);
        for (DraftNode.Socket address : node.addresses()) {
            long usual = node.isSwitch() ? guid : guid + addresses.size() + 1;
            long portGuid = address.guid != null
                    ? address.guid.value()
                    : isFreeForPort(usual, guid) ? usual : takeFresh(node, portGuids);
            portGuids.putIfAbsent(portGuid, node.line);
            addresses.add(
                    new Topology.Address(portGuid, address.lid == null ? 0 : (int) address.lid.value(), address.lmc));
        }
        var identity = new Topology.Identity(
                guid, node.systemGuid == 0 ? guid : node.systemGuid, node.vendorId, node.deviceId);
        // As ibnetdiscover shows them.
        String description = node.description == null
                ? null
                : CONTROL.matcher(node.description).replaceAll(" ");
        return new Topology.NodePlan(node.kind, host, node.id, description, identity, node.ports(), addresses);
    }

    private boolean isFreeForPort(long guid, long ownNode) {
        return guid != 0
                && guid != -1
                && !portGuids.containsKey(guid)
                && (guid == ownNode || !nodeGuids.containsKey(guid));
    }

    private long takeFresh(DraftNode node, Map<Long, Line> granted) {
        do {
            fresh += FRESH_STEP;
        } while (nodeGuids.containsKey(fresh) || portGuids.containsKey(fresh));
        granted.put(fresh, node.line);
        return fresh;
    }
}
