package muslin.cluster;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.wire.PortAddress;

/** Follows the switches' tables from every node to every LID of its island, as packets would go. */
final class RouteCheck {
    /** How many routes between hosts' base LIDs leave by each port that leads to another switch. */
    final Map<Port, Integer> loads = new HashMap<>();

    /** The most switches on a route between hosts. */
    int longest;

    /** The channel dependency graph: the ports for which a packet may wait while it holds a port's credits. */
    private final Map<Port, Set<Port>> waitsFor = new HashMap<>();

    private final Cluster cluster;

    /** Fails unless every route arrives and no set of them can deadlock. */
    RouteCheck(Cluster cluster) {
        this.cluster = cluster;
        var seen = new HashSet<Switch>();
        for (Switch first : cluster.switches()) {
            if (seen.add(first)) {
                walk(island(first, seen));
            }
        }
        assertEquals(List.of(), portsInOrBeforeCycles());
    }

    private static List<Switch> island(Switch first, Set<Switch> seen) {
        var island = new ArrayList<>(List.of(first));
        for (int i = 0; i < island.size(); i++) {
            for (Port peer : peers(island.get(i))) {
                if (peer.node() instanceof Switch far && seen.add(far)) {
                    island.add(far);
                }
            }
        }
        return island;
    }

    private static List<Port> peers(Switch relay) {
        return relay.ports().stream()
                .filter(port -> port.state() == PortState.ACTIVE)
                .map(port -> requireNonNull(port.peer()))
                .toList();
    }

    private void walk(List<Switch> island) {
        var ends = new LinkedHashMap<Switch, List<Port>>();
        island.forEach(relay -> ends.put(
                relay,
                peers(relay).stream()
                        .filter(peer -> !(peer.node() instanceof Switch))
                        .toList()));
        ends.forEach((target, targetEnds) -> {
            ends.forEach((source, sourceEnds) -> {
                follow(source, target.endPorts().getFirst().address().lid(), target, 0, 0);
                int hosts = (int) sourceEnds.stream().filter(RouteCheck::isHost).count();
                for (Port end : targetEnds) {
                    PortAddress address =
                            end.node().endPorts().get(end.number() - 1).address();
                    for (int offset = 0; offset < 1 << address.lmc(); offset++) {
                        follow(
                                source,
                                address.lid() + offset,
                                target,
                                requireNonNull(end.peer()).number(),
                                offset == 0 && isHost(end) ? hosts : 0);
                    }
                }
            });
        });
    }

    private static boolean isHost(Port end) {
        return !end.node().description().endsWith("Aggregation Node");
    }

    private void follow(Switch source, int lid, Switch target, int lastPort, int senders) {
        Switch at = source;
        Port previous = null;
        int hops = 1;
        for (; !at.equals(target); hops++) {
            assertTrue(
                    hops < cluster.switches().size() && at.hasPort(at.route(lid)),
                    () -> source.name() + " to LID " + lid);
            Port out = at.port(at.route(lid));
            assertEquals(PortState.ACTIVE, out.state());
            if (previous != null) {
                waitsFor.computeIfAbsent(previous, _ -> new HashSet<>()).add(out);
            }
            loads.merge(out, senders, Integer::sum);
            previous = out;
            at = (Switch) requireNonNull(out.peer()).node();
        }
        assertEquals(lastPort, target.route(lid));
        longest = senders > 0 ? Math.max(longest, hops) : longest;
    }

    /** What is left when ports that wait for nothing are taken away, again and again. */
    private List<String> portsInOrBeforeCycles() {
        var left = new HashMap<>(waitsFor);
        for (int before = -1; before != left.size(); ) {
            before = left.size();
            left.values().removeIf(next -> next.stream().noneMatch(left::containsKey));
        }
        return left.keySet().stream().map(Port::name).sorted().toList();
    }

    int heaviestLoad() {
        return Collections.max(loads.values());
    }
}
