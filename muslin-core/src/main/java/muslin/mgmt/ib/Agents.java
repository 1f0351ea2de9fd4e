package muslin.mgmt.ib;

import java.util.ArrayList;
import java.util.List;
import muslin.engine.Engine;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.mgmt.MadRouter;
import muslin.wire.MadPort;

/** Gives a node its management agents. */
public final class Agents {
    private Agents() {}

    /** Returns the MAD layer of each end port. */
    public static List<MadPort> attach(Engine engine, Node node) {
        var routers = new ArrayList<MadPort>(1);
        for (EndPort port : node.endPorts()) {
            MadRouter router = MadRouter.attach(port);
            router.listen(new SubnetAgent(node, port, router));
            router.listen(new PerformanceAgent(node, router));
            var traps = new TrapSender(engine, port.address(), router);
            router.listen(traps);
            port.address().onPkeyViolation(traps::badPkey);
            routers.add(router);
        }
        return routers;
    }
}
