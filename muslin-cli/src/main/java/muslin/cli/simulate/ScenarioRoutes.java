package muslin.cli.simulate;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import muslin.adapter.AdapterPort;
import muslin.cli.config.HostList;
import muslin.cli.config.Yaml;
import muslin.cluster.Cluster;
import muslin.cluster.Host;
import muslin.cluster.Places;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.text.Numbers;

/** The {@code routes} of a scenario, which overwrite entries of the manager's tables. */
final class ScenarioRoutes {
    private record Change(Yaml entry, Switch relay, Host target, int lid) {}

    private ScenarioRoutes() {}

    static void apply(List<Yaml> entries, Cluster cluster) {
        var places = new Places(cluster);
        var changes = new ArrayList<Change>();
        for (Yaml value : entries) {
            Yaml.Mapping entry = value.mapping("at", "to", "via", "port");
            if (!(entry.require("at").as(places::node) instanceof Switch relay)) {
                throw entry.require("at").mistake("only a switch has routes");
            }
            int port = portOf(entry, relay, places);
            entry.require("to");
            for (Host target : HostList.orAll(entry, "to", cluster)) {
                for (AdapterPort end : target.ports()) {
                    int lid = end.address().lid();
                    if (lid != 0) {
                        relay.setRoute(lid, port);
                        changes.add(new Change(value, relay, target, lid));
                    }
                }
            }
        }
        changes.forEach(ScenarioRoutes::refuseLoop);
    }

    private static int portOf(Yaml.Mapping entry, Switch relay, Places places) {
        Yaml via = entry.get("via");
        if ((via == null) == (entry.get("port") == null)) {
            throw entry.whole().mistake("give either via, the next node, or port");
        }
        if (via == null) {
            return entry.require("port").as(text ->
                    (int) Numbers.whole("the port", text, 1, relay.ports().size()));
        }
        Node next = via.as(places::node);
        var neighbours = new LinkedHashSet<String>();
        for (Port port : relay.ports()) {
            Port peer = port.peer();
            if (peer != null && peer.node().equals(next)) {
                return port.number();
            } else if (peer != null) {
                neighbours.add(peer.node().name());
            }
        }
        throw via.mistake(
                relay.name() + " has no cable to " + next.name() + ": give one of " + String.join(", ", neighbours));
    }

    /** Packets have no hop limit, so they would go round for ever. */
    private static void refuseLoop(Change change) {
        var passed = new LinkedHashSet<String>();
        Node node = change.relay;
        while (node instanceof Switch relay) {
            if (!passed.add(relay.name())) {
                throw change.entry.mistake("the routes to " + change.target.name() + " form a loop: "
                        + String.join(", ", passed) + ", " + relay.name());
            }
            int out = relay.route(change.lid);
            Port peer = relay.hasPort(out) ? relay.port(out).peer() : null;
            node = peer == null ? null : peer.node();
        }
    }
}
