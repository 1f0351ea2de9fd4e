package muslin.cluster;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import muslin.adapter.AdapterPort;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.sm.SubnetManager;

/**
 * How far a real subnet manager on a host has come.
 *
 * @param hasStarted whether a manager has claimed one of the host's ports
 * @param hasRival whether one runs elsewhere, too
 * @param inactivePorts those that are up, but not Active, in the subnet of the host's first port
 */
public record Takeover(boolean hasStarted, boolean hasRival, List<String> inactivePorts) {
    public static Takeover of(Cluster cluster, Host host) {
        SubnetManager builtIn = cluster.manager();
        List<EndPort> managers = builtIn != null
                ? List.of()
                : cluster.hosts().stream()
                        .<EndPort>flatMap(each -> each.ports().stream())
                        .filter(EndPort::hostsManager)
                        .toList();
        List<AdapterPort> own = host.ports();
        return new Takeover(
                managers.stream().anyMatch(own::contains),
                !own.containsAll(managers),
                inactive(own.getFirst().link()));
    }

    public boolean isComplete() {
        return hasStarted && inactivePorts.isEmpty();
    }

    private static List<String> inactive(Port start) {
        var names = new ArrayList<String>();
        var seen = new HashSet<Node>();
        for (var ahead = new ArrayDeque<>(List.of(start)); !ahead.isEmpty(); ) {
            Port port = ahead.remove();
            Port peer = port.peer();
            if (peer == null || port.state() == PortState.DOWN) {
                continue;
            }
            if (port.state() != PortState.ACTIVE || peer.state() != PortState.ACTIVE) {
                names.add(port.name());
            }
            if (peer.node() instanceof Switch relay && seen.add(relay)) {
                ahead.addAll(relay.ports());
            }
        }
        return names;
    }
}
