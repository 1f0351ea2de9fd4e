package muslin.mgmt;

import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.ib.DirectedRoute;

/** Stands before the subnet agent and any manager, and swallows the SMPs that lack the port's M_Key. */
public record KeyCheck(Engine engine, Node node, EndPort port, TrapSender traps) implements MadPort.Listener {
    @Override
    public boolean take(Mad mad) {
        int method = mad.get(Mad.METHOD);
        if (!mad.isSubnetManagement()
                || !(mad.isGetOrSet() || method == Mad.TRAP_REPRESS)
                || port.managementKey()
                        .admits(DirectedRoute.M_KEY.get(mad.bytes(), 0), method == Mad.GET, engine.elapsedNs())) {
            return false;
        }
        engine.journal()
                .add(
                        Journal.Kind.DROP,
                        node.name() + ":" + port.address().port(),
                        0,
                        Cause.of("an SMP for attribute %#06x lacks the port's M_Key", mad.get(Mad.ATTRIBUTE)));
        traps.badManagementKey(mad);
        return true;
    }
}
