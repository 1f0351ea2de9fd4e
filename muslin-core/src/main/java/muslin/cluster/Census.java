package muslin.cluster;

import muslin.adapter.Adapter;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortState;

/** How much of everything a cluster has at one moment. */
public record Census(
        int switches, int adapters, int links, int activeLinks, int queuePairs, int regions, int packetsInFlight) {

    public static Census of(Cluster cluster) {
        int cabledPorts = 0;
        int activePorts = 0;
        for (Node node : cluster.nodes()) {
            for (Port port : node.ports()) {
                Port peer = port.peer();
                cabledPorts += peer == null ? 0 : 1;
                boolean active = peer != null && port.state() == PortState.ACTIVE && peer.state() == PortState.ACTIVE;
                activePorts += active ? 1 : 0;
            }
        }
        int queuePairs = 0;
        int regions = 0;
        for (Host host : cluster.hosts()) {
            for (Adapter adapter : host.adapters()) {
                queuePairs += adapter.transport().queuePairCount();
                regions += adapter.transport().keys().size();
            }
        }
        return new Census(
                cluster.switches().size(),
                cluster.hosts().size(),
                cabledPorts / 2,
                activePorts / 2,
                queuePairs,
                regions,
                cluster.packets().inUse());
    }
}
