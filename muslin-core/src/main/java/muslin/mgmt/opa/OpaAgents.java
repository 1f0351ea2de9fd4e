package muslin.mgmt.opa;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import muslin.engine.Engine;
import muslin.fabric.Discard;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.mgmt.KeyCheck;
import muslin.mgmt.MadRouter;
import muslin.mgmt.TrapSender;
import muslin.mgmt.ib.AttributeReader;
import muslin.mgmt.ib.PerformanceAgent;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Packet;
import muslin.wire.PortAddress;
import muslin.wire.ib.NodeInfo;
import muslin.wire.ib.SmInfo;
import muslin.wire.ib.Smp;
import muslin.wire.opa.OpaSmp;

/** Gives a node Omni-Path's management agents. */
public final class OpaAgents {
    /** A host counts the packets of other partitions as a switch's port does. */
    private record CountingGuard(Port link, PortAddress.Guard traps) implements PortAddress.Guard {
        @Override
        public void badPkey(Packet packet) {
            link.ledger().countError(packet, Discard.PARTITION_INBOUND);
            traps.badPkey(packet);
        }

        @Override
        public void badQkey(Packet packet) {
            traps.badQkey(packet);
        }
    }

    private OpaAgents() {}

    /** Returns the MAD layer of each end port. */
    public static List<MadPort> attach(Engine engine, Node node) {
        var routers = new ArrayList<MadPort>(1);
        for (EndPort port : node.endPorts()) {
            MadRouter router = MadRouter.attach(engine.journal(), node, port);
            var traps = new TrapSender(engine, port, router, new OpaNotices(node, port));
            port.reportTo(traps);
            port.address()
                    .reportTo(
                            node instanceof Switch
                                    ? traps
                                    : new CountingGuard(node.port(port.address().port()), traps));
            router.listen(new KeyCheck(engine, node, port, traps));
            answerAt(engine, node, port, router);
            router.listen(traps);
            routers.add(router);
        }
        return routers;
    }

    /** Only the agents that answer Gets and Sets. */
    public static void answerAt(Engine engine, Node node, EndPort port, MadPort mads) {
        mads.listen(new OpaAgent(
                node,
                port,
                mads,
                mad -> mad.isSubnetManagement() && mad.get(Mad.ATTRIBUTE) != OpaSmp.SM_INFO,
                new SubnetAttributes(engine)::answer));
        mads.listen(new OpaAgent(
                node, port, mads, mad -> mad.get(Mad.CLASS) == Mad.CLASS_PERFORMANCE, PerformanceAttributes::answer));
        mads.listen(mad -> introduce(node, port, mads, mad));
        mads.listen(new PerformanceAgent(engine, node, mads));
    }

    /** Of InfiniBand's SMPs only a Get of NodeInfo is answered. Its versions tell the tools what they have met. */
    private static boolean introduce(Node node, EndPort port, MadPort mads, Mad mad) {
        if (!mad.isSubnetManagement() || !mad.isGetOrSet() || mad.isOmniPath()) {
            return false;
        }
        byte[] bytes = mad.bytes();
        if (mad.get(Mad.BASE_VERSION) != 1 || mad.get(Mad.CLASS_VERSION) != 1) {
            mads.send(mad.answered(Mad.BAD_VERSION));
        } else if (mad.get(Mad.METHOD) != Mad.GET || mad.get(Mad.ATTRIBUTE) != NodeInfo.ID) {
            mads.send(mad.answered(Mad.UNSUPPORTED_ATTRIBUTE));
        } else {
            byte[] info = Objects.requireNonNull(AttributeReader.get(node, port, NodeInfo.ID, 0));
            System.arraycopy(info, Mad.DATA_AT, bytes, Mad.DATA_AT, Smp.DATA_BYTES);
            NodeInfo.BASE_VERSION.set(bytes, Mad.DATA_AT, Mad.OMNI_PATH_VERSION);
            NodeInfo.CLASS_VERSION.set(bytes, Mad.DATA_AT, Mad.OMNI_PATH_VERSION);
            NodeInfo.LOCAL_PORT.set(bytes, Mad.DATA_AT, mad.route().port());
            mads.send(mad.answered(Mad.OK));
        }
        return true;
    }

    /** Answers SMInfo for the built-in manager, which counts its activity, for as long as that is in charge. */
    public static void speakFor(Node node, EndPort home, MadPort mads, BooleanSupplier inCharge, IntSupplier activity) {
        mads.listen(new OpaAgent(
                node,
                home,
                mads,
                mad -> inCharge.getAsBoolean()
                        && mad.isSubnetManagement()
                        && mad.get(Mad.METHOD) == Mad.GET
                        && mad.get(Mad.ATTRIBUTE) == OpaSmp.SM_INFO,
                exchange -> {
                    OpaSmp.MANAGER_GUID.set(exchange.reply, 0, home.address().guid());
                    OpaSmp.MANAGER_ACTIVITY.set(exchange.reply, 0, activity.getAsInt());
                    OpaSmp.MANAGER_STATE.set(exchange.reply, 0, SmInfo.MASTER);
                    return Exchange.status(exchange.answersWith(OpaSmp.MANAGER.bytes()));
                }));
    }
}
