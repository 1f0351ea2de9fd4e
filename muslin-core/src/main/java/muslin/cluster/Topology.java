package muslin.cluster;

import java.util.List;

/** A cabling plan. Cables name nodes by their index in the list. Each adapter port gets 2^{@code lmc} LIDs. */
public record Topology(List<NodePlan> nodes, List<Cable> cables, int lmc) {
    /** A switch, or an adapter of the host with the given number. Hosts count from 1, in the order of the list. */
    public record NodePlan(int host, long guid, int ports) {
        public static final int SWITCH = 0;

        public boolean isSwitch() {
            return host == SWITCH;
        }
    }

    /** One link. */
    public record Cable(int node, int port, int otherNode, int otherPort) {}
}
