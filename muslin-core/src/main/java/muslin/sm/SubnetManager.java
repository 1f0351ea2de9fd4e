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

    /** LIDs follow the order of the nodes, from 1. */
    public void start() {
        var endPorts = new ArrayList<EndPort>();
        var switches = new ArrayList<Switch>();
        for (Node node : nodes) {
            endPorts.addAll(node.endPorts());
            if (node instanceof Switch relay) {
                switches.add(relay);
            }
        }
        int ownLid = endPorts.indexOf(home) + 1;
        for (int i = 0; i < endPorts.size(); i++) {
            endPorts.get(i).address().assign(Grh.LINK_LOCAL_PREFIX, i + 1, 0, ownLid);
        }
        new Routing(switches).route(endPorts.size());
        for (Node node : nodes) {
            for (Port port : node.ports()) {
                port.advanceTo(PortState.ARMED);
                port.advanceTo(PortState.ACTIVE);
            }
        }
        home.hostManager(true);
        mads.listen(this);
    }

    @Override
    public boolean take(Mad mad) {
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
