package muslin.sm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
    private final List<Node> nodes;
    private final EndPort home;
    private final MadPort mads;
    private int activity;

    public SubnetManager(List<Node> nodes, EndPort home, MadPort mads) {
        this.nodes = nodes;
        this.home = home;
        this.mads = mads;
    }

    /** LIDs follow the order of the nodes. Each port of an adapter gets 2^{@code lmc} of them. */
    public void start(int lmc) {
        var endPorts = new ArrayList<EndPort>();
        var switches = new ArrayList<Switch>();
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
        new Routing(switches, lmc).route(nextLid - 1);
        for (Node node : nodes) {
            for (Port port : node.ports()) {
                port.advanceTo(PortState.ARMED);
                port.advanceTo(PortState.ACTIVE);
            }
        }
        home.hostManager(true);
        mads.listen(this);
        mads.listen(new SubnetAdministrator(nodes, mads));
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
            SmInfo.GUID.set(bytes, Mad.DATA_AT, home.address().guid());
            SmInfo.ACTIVITY.set(bytes, Mad.DATA_AT, ++activity);
            SmInfo.STATE.set(bytes, Mad.DATA_AT, SmInfo.MASTER);
            mads.send(mad.answered(Mad.OK));
        }
        return asksForSmInfo;
    }
}
