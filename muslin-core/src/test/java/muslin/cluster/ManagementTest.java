package muslin.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.ArrayDeque;
import java.util.List;
import muslin.engine.Engine;
import muslin.fabric.Node;
import muslin.fabric.PortCounter;
import muslin.transport.VerbsException;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Route;
import muslin.wire.ib.ClassPortInfo;
import muslin.wire.ib.DirectedRoute;
import muslin.wire.ib.NodeInfo;
import muslin.wire.ib.PortCounters;
import muslin.wire.ib.PortCountersExtended;
import muslin.wire.ib.PortInfo;
import muslin.wire.ib.SmInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MADs from node1 of a tree with four leaves (switch1 to switch4) under two spines. */
class ManagementTest {
    private static final int AT = Mad.DATA_AT;

    private final Bench bench = new Bench("fat-tree:radix=4,levels=2");
    private final MadPort mads = bench.host(1).mads().getFirst();
    private final ArrayDeque<Mad> replies = new ArrayDeque<>();

    @BeforeEach
    void listen() {
        mads.listen(mad -> mad.isResponse() && replies.add(mad));
    }

    @AfterEach
    void nothingIsLeft() {
        bench.finish();
        assertEquals(0, replies.size());
    }

    @ParameterizedTest
    @CsvSource({"'',node1,1", "1,switch1,1", "1 2,node2,1", "1 4,switch6,1", "1 4 3,switch3,4", "1 3 4 2,node8,1"})
    void directedRouteReachesTheNodeAtItsEnd(String path, String node, int arrivalPort) {
        byte[] reply = ask(directed(path)).bytes();
        assertEquals(bench.places.node(node).guid(), NodeInfo.NODE_GUID.get(reply, AT));
        assertEquals(arrivalPort, NodeInfo.LOCAL_PORT.get(reply, AT));
        assertEquals(List.of(1, 0), List.of(Mad.RETURNING.get(reply, 0), Mad.HOP_POINTER.get(reply, 0)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "0", "1 5", "1 255", "1 2 1"})
    void impossibleDirectedRouteGetsNoAnswer(String path) {
        assertNull(ask(directed(path)));
    }

    @Test
    void everyLidAnswersBothAgentsAndNamesTheManager() {
        for (Node node : bench.cluster.nodes()) {
            int lid = node.endPorts().getFirst().address().lid();
            byte[] info = ask(toLid(Mad.CLASS_SUBNET, PortInfo.ID, lid)).bytes();
            assertEquals(List.of(lid, 4), List.of(PortInfo.LID.get(info, AT), PortInfo.STATE.get(info, AT)));
            byte[] manager = ask(toLid(Mad.CLASS_SUBNET, SmInfo.ID, PortInfo.SM_LID.get(info, AT)))
                    .bytes();
            assertEquals(SmInfo.MASTER, SmInfo.STATE.get(manager, AT));
            assertEquals(
                    Mad.OK,
                    ask(toLid(Mad.CLASS_PERFORMANCE, ClassPortInfo.ID, lid)).get(Mad.STATUS));
        }
    }

    @Test
    void unroutedLidIsARelayError() {
        assertNull(ask(toLid(Mad.CLASS_SUBNET, NodeInfo.ID, 999)));
        assertEquals(1, bench.count("switch1:1", PortCounter.RCV_SWITCH_RELAY_ERRORS));
    }

    @Test
    void badRequestsGetAStatus() {
        assertEquals(0x0C, ask(toLid(Mad.CLASS_SUBNET, 0x7777, 2)).get(Mad.STATUS));
        assertEquals(0x0C, ask(toLid(0x30, 1, 2)).get(Mad.STATUS));
        Mad request = toLid(Mad.CLASS_SUBNET, PortInfo.ID, 2);
        Mad.MODIFIER.set(request.bytes(), 0, 2);
        assertEquals(0x1C, ask(request).get(Mad.STATUS));
        request = toLid(Mad.CLASS_SUBNET, PortInfo.ID, 2);
        Mad.CLASS_VERSION.set(request.bytes(), 0, 9);
        assertEquals(0x04, ask(request).get(Mad.STATUS));
    }

    @Test
    void countersAreReadAndClearedOverTheWire() throws VerbsException {
        bench.write(7, 8, 100, 0);
        assertEquals(List.of(7L, 35L, 1L, 1L), trafficOfNode7AtItsSwitch(Mad.GET));
        assertEquals(List.of(0L, 35L, 1L, 1L), trafficOfNode7AtItsSwitch(Mad.SET));
    }

    private List<Long> trafficOfNode7AtItsSwitch(int method) {
        int lid = bench.places.node("switch4").endPorts().getFirst().address().lid();
        Mad request = toLid(Mad.CLASS_PERFORMANCE, PortCountersExtended.ID, lid);
        Mad.METHOD.set(request.bytes(), 0, method);
        PortCounters.PORT_SELECT.set(request.bytes(), AT, 1);
        PortCounters.COUNTER_SELECT.set(request.bytes(), AT, 1);
        byte[] reply = ask(request).bytes();
        return PortCountersExtended.COUNTERS.stream()
                .limit(4)
                .map(field -> field.read(reply, AT))
                .toList();
    }

    private Mad ask(Mad request) {
        mads.send(request);
        bench.engine.advance(Engine.MILLISECOND);
        return replies.poll();
    }

    private static Mad directed(String path) {
        Mad mad = toLid(Mad.CLASS_DIRECTED, NodeInfo.ID, Lrh.PERMISSIVE_LID);
        DirectedRoute.SLID.set(mad.bytes(), 0, Lrh.PERMISSIVE_LID);
        DirectedRoute.DLID.set(mad.bytes(), 0, Lrh.PERMISSIVE_LID);
        String[] hops = path.isEmpty() ? new String[0] : path.split(" ", -1);
        Mad.HOP_COUNT.set(mad.bytes(), 0, hops.length);
        for (int i = 0; i < hops.length; i++) {
            mad.bytes()[DirectedRoute.INITIAL_PATH_AT + 1 + i] = (byte) Integer.parseInt(hops[i]);
        }
        return mad;
    }

    private static Mad toLid(int managementClass, int attribute, int lid) {
        byte[] bytes = new byte[Mad.BYTES];
        Mad.BASE_VERSION.set(bytes, 0, 1);
        Mad.CLASS_VERSION.set(bytes, 0, 1);
        Mad.CLASS.set(bytes, 0, managementClass);
        Mad.METHOD.set(bytes, 0, Mad.GET);
        Mad.ATTRIBUTE.set(bytes, 0, attribute);
        boolean subnet = managementClass == Mad.CLASS_SUBNET || managementClass == Mad.CLASS_DIRECTED;
        return new Mad(bytes, Route.local(1, lid, 0), subnet ? 0 : 1, subnet ? 0 : Mad.GENERAL_QKEY, 0);
    }
}
