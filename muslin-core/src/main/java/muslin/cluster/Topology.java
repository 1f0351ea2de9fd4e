package muslin.cluster;

import java.util.List;

/** A cabling plan. Cables name nodes by their index in the list. */
public record Topology(List<NodePlan> nodes, List<Cable> cables) {
    /** A host's adapter, or a switch. */
    public record NodePlan(boolean isSwitch, long guid, int ports) {}

    /** One link. */
    public record Cable(int node, int port, int otherNode, int otherPort) {}
}
