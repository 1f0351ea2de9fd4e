package muslin.cluster.roce;

import java.util.ArrayList;
import java.util.List;
import muslin.adapter.AdapterPort;
import muslin.cluster.Cluster;
import muslin.cluster.Dialect;
import muslin.cluster.Host;
import muslin.cluster.NetworkPort;
import muslin.engine.Engine;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.sm.FloodTree;
import muslin.sm.SubnetManager;
import muslin.wire.Mad;
import muslin.wire.MadPort;

/**
 * Assembles one RoCE fabric. What is a subnet manager elsewhere only stands for the switches' own learning here: it
 * fills their tables, and no packet reaches it.
 */
public final class RoceDialect implements Dialect {
    /** The hosts of a fabric that is not live are 10.0.x.y. */
    private static final int SIMULATED_NETWORK = 10 << 24;

    private static final MadPort NOWHERE = new MadPort() {
        @Override
        public void send(Mad mad) {}

        @Override
        public void listen(Listener listener) {}
    };

    private final Ethernet ethernet = new Ethernet();

    @Override
    public List<MadPort> equip(Engine engine, Node node) {
        var mads = new ArrayList<MadPort>(1);
        for (EndPort port : node.endPorts()) {
            port.address().setAddressing(ethernet);
            mads.add(new EthernetMads(engine.journal(), node, port));
        }
        return mads;
    }

    @Override
    public SubnetManager newManager(Engine engine, List<Node> nodes, EndPort home, MadPort mads) {
        return Dialect.super.newManager(engine, nodes, home, NOWHERE);
    }

    @Override
    public void finish(Cluster cluster) {
        if (cluster.manager() == null) {
            throw new IllegalArgumentException("--sm none: RoCE has no subnet manager to replace");
        }
        ethernet.floodBy(new FloodTree(cluster.engine(), cluster.nodes(), Ethernet.FLOOD_LID)::start);
        giveAddresses(cluster, SIMULATED_NETWORK);
    }

    /** The hosts' further ports follow the last host. */
    @Override
    public List<NetworkPort> giveAddresses(Cluster cluster, int network) {
        ethernet.forgetStations();
        var given = new ArrayList<NetworkPort>();
        int lastFurther = network + cluster.hosts().size();
        for (Host host : cluster.hosts()) {
            List<AdapterPort> ports = host.ports();
            for (int index = 0; index < ports.size(); index++) {
                var port = new NetworkPort(host, "roce" + index, index == 0 ? network + host.number() : ++lastFurther);
                ethernet.add(new Ethernet.Station(host, ports.get(index).address(), port.name()), port.ipv4());
                given.add(port);
            }
        }
        return given;
    }
}
