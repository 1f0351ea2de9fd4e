package muslin.sm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.wire.Grh;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.ib.SmInfo;

/** Gives out LIDs, routes the switches and activates the links. It lives at one end port, where it answers SMInfo. */
public final class SubnetManager implements MadPort.Listener {
    /** From a link's change to the sweep that deals with it. */
    public static final long SWEEP_DELAY_PS = Engine.MILLISECOND;

    private final List<Node> nodes;
    private final List<Switch> switches = new ArrayList<>();
    private final SubnetAdministrator administrator;
    private final Timer sweep;
    private final EndPort home;
    private final MadPort mads;
    private int activity;
    private int lmc;
    private int topLid;
    private boolean routesAreStale = true;

    public SubnetManager(Engine engine, List<Node> nodes, EndPort home, MadPort mads, Attributes attributes) {
        administrator = new SubnetAdministrator(engine, nodes, home, mads, attributes, this::describe);
        sweep = new Timer(engine, this::sweep);
        this.nodes = nodes;
        this.home = home;
        this.mads = mads;
    }

    /** LIDs follow the order of the nodes. Each port of an adapter gets 2^{@code lmc} of them. */
    public void start(int lmc) {
        var endPorts = new ArrayList<EndPort>();
        this.lmc = lmc;
        for (Node node : nodes) {
            endPorts.addAll(node.endPorts());
            if (node instanceof Switch relay) {
                switches.add(relay);
            }
        }
        int[] lids = new int[endPorts.size()];
        int nextLid = 1;
        for (int i = 0; i < lids.length; i++) {
            int span = 1 << maskBits(endPorts.get(i), lmc);
            lids[i] = Math.ceilDiv(nextLid, span) * span;
            nextLid = lids[i] + span;
        }
        int ownLid = lids[endPorts.indexOf(home)];
        for (int i = 0; i < lids.length; i++) {
            EndPort port = endPorts.get(i);
            port.address().assign(Grh.LINK_LOCAL_PREFIX, lids[i], maskBits(port, lmc), ownLid);
        }
        topLid = nextLid - 1;
        sweep();
        nodes.forEach(node -> node.watch(this::notice));
        home.hostManager(true);
        mads.listen(this);
        mads.listen(administrator);
    }

    /** The routes to an adapter stay while its link is down, since there is no other way to it. */
    private void notice(Port port) {
        if (port.state() == PortState.DOWN || port.state() == PortState.INIT) {
            Port peer = port.peer();
            routesAreStale |= peer == null || (port.node() instanceof Switch && peer.node() instanceof Switch);
            if (!sweep.isRunning()) {
                sweep.start(SWEEP_DELAY_PS);
            }
        }
    }

    private void sweep() {
        if (routesAreStale) {
            routesAreStale = false;
            new Routing(switches, lmc).route(topLid);
        }
        for (Node node : nodes) {
            for (Port port : node.ports()) {
                port.advanceTo(PortState.ARMED);
                port.advanceTo(PortState.ACTIVE);
            }
        }
        administrator.linksChanged();
    }

    private static int maskBits(EndPort port, int lmc) {
        return port.address().port() == 0 ? 0 : lmc;
    }

    @Override
    public boolean take(Mad mad) {
        if (mad.isSubnetManagement() && !mad.isResponse() && mad.get(Mad.METHOD) == Mad.TRAP) {
            Mad.METHOD.set(mad.bytes(), 0, Mad.TRAP_REPRESS);
            mads.send(mad);
            return true;
        }
        boolean asksForSmInfo = mad.isSubnetManagement()
                && !mad.isResponse()
                && mad.get(Mad.METHOD) == Mad.GET
                && mad.get(Mad.ATTRIBUTE) == SmInfo.ID;
        if (asksForSmInfo) {
            byte[] bytes = mad.bytes();
            Arrays.fill(bytes, Mad.DATA_AT, Mad.DATA_AT + SmInfo.LAYOUT.bytes(), (byte) 0);
            activity++;
            describe(bytes, Mad.DATA_AT);
            mads.send(mad.answered(Mad.OK));
        }
        return asksForSmInfo;
    }

    private void describe(byte[] bytes, int at) {
        SmInfo.GUID.set(bytes, at, home.address().guid());
        SmInfo.ACTIVITY.set(bytes, at, activity);
        SmInfo.STATE.set(bytes, at, SmInfo.MASTER);
    }
}
