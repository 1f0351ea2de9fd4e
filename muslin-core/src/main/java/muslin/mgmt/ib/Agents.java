package muslin.mgmt.ib;

import java.util.ArrayList;
import java.util.List;
import muslin.engine.Engine;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.mgmt.KeyCheck;
import muslin.mgmt.MadRouter;
import muslin.mgmt.TrapSender;
import muslin.wire.MadPort;

/** Gives a node its management agents. */
public final class Agents {
    private Agents() {}

    /** Returns the MAD layer of each end port. */
    public static List<MadPort> attach(Engine engine, Node node) {
        var routers = new ArrayList<MadPort>(1);
        for (EndPort port : node.endPorts()) {
            MadRouter router = MadRouter.attach(engine.journal(), node, port);
            var traps = new TrapSender(engine, port, router, new IbNotices(node, port));
            port.reportTo(traps);
            port.address().reportTo(traps);
            router.listen(new KeyCheck(engine, node, port, traps));
            router.listen(new SubnetAgent(node, port, router));
            router.listen(new PerformanceAgent(engine, node, router));
            router.listen(new CongestionAgent(engine, node, port, router));
            router.listen(traps);
            routers.add(router);
        }
        return routers;
    }
}
