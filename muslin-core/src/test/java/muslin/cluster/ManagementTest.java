package muslin.cluster;

import static muslin.cluster.Prober.toLid;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.List;
import muslin.fabric.Node;
import muslin.fabric.PortCounter;
import muslin.transport.VerbsException;
import muslin.wire.Mad;
import muslin.wire.Route;
import muslin.wire.ib.ClassPortInfo;
import muslin.wire.ib.DirectedRoute;
import muslin.wire.ib.NodeInfo;
import muslin.wire.ib.PortCounters;
import muslin.wire.ib.PortCountersExtended;
import muslin.wire.ib.PortInfo;
import muslin.wire.ib.SmInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MADs from node1 of a tree with four leaves (switch1 to switch4) under two spines. */
class ManagementTest {
    private static final int AT = Mad.DATA_AT;

    private final Bench bench = new Bench("fat-tree:radix=4,levels=2");
    private final Prober prober = new Prober(bench, 1);

    @AfterEach
    void nothingIsLeft() {
        bench.finish();
        assertEquals(0, prober.replies.size());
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

    @ParameterizedTest
    @CsvSource({
        "switch3,4,,switch6",
        "switch3,'',,switch3",
        "node4,'',,node4",
        ",1 4,node7,node7",
        "switch2,3,node8,node8"
    })
    void routeMayBeginAndEndByLid(String first, String path, String last, String reached) {
        Mad request = directed(path);
        if (last != null) {
            DirectedRoute.DLID.set(request.bytes(), 0, lid(last));
        }
        if (first != null) {
            DirectedRoute.SLID.set(request.bytes(), 0, lid("node1"));
            request = request.via(Route.local(1, lid(first), 0));
        }

        assertEquals(
                bench.places.node(reached).guid(),
                NodeInfo.NODE_GUID.get(ask(request).bytes(), AT));
    }

    private int lid(String node) {
        return bench.places.node(node).endPorts().getFirst().address().lid();
    }

    private Mad ask(Mad request) {
        return prober.ask(request);
    }

    private static Mad directed(String path) {
        return Prober.directed(path, NodeInfo.ID, 0);
    }
}
