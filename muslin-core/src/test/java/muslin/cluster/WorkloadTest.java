package muslin.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import muslin.cluster.traffic.FlowPlan;
import muslin.cluster.traffic.FlowResult;
import muslin.cluster.traffic.Patterns;
import muslin.cluster.traffic.Workload;
import muslin.cluster.traffic.WriteFlow;
import muslin.engine.Engine;
import muslin.fabric.PortCounter;
import muslin.transport.TransportCounter;
import org.junit.jupiter.api.Test;

class WorkloadTest {
    private static FlowPlan plan(Bench bench, int from, int to) {
        return FlowPlan.endless(bench.host(from), bench.host(to));
    }

    @Test
    void rateLimitHoldsFromTheStartTimeOn() {
        var bench = new Bench("star:2");
        var workload = new Workload(bench.engine);
        WriteFlow flow = workload.start(plan(bench, 1, 2).withGbps(40).withSl(3).withStartPs(Engine.MILLISECOND));
        bench.engine.advance(Engine.MILLISECOND);
        assertEquals(0, flow.deliveredBytes());
        bench.engine.advance(Engine.MILLISECOND);
        assertEquals(5e6, (double) flow.deliveredBytes(), 5e3);

        workload.drain();
        bench.finish();
        assertEquals(WriteFlow.State.STOPPED, flow.state());
        assertEquals(flow.deliveredBytes() / 4096, bench.count("node2", PortCounter.RCV_PACKETS));
        assertEquals(0, bench.host(2).adapter().endPort(1).counters().get(TransportCounter.PKT_DROPS));
    }

    @Test
    void stoppedFlowsLeaveNothingBehind() {
        var bench = new Bench("star:4");
        var workload = new Workload(bench.engine);
        new Patterns(workload, FlowPlan::endless).incast(bench.cluster.hosts(), bench.host(1));
        bench.engine.advance(Engine.MILLISECOND);
        workload.stop();
        bench.finish();
        assertTrue(workload.isOver());
        workload.results().forEach(flow -> assertEquals(200 / 3.0, flow.gbps(), 1));
    }

    @Test
    void allToAllKeepsToItsNumberOfFlowsAtOnce() {
        var bench = new Bench("star:5");
        var workload = new Workload(bench.engine);
        new Patterns(workload, (from, to) -> FlowPlan.endless(from, to).withBytes(100_001))
                .allToAll(bench.cluster.hosts(), 1);
        bench.finish();
        List<FlowResult> flows = workload.results();
        assertEquals(
                20,
                flows.stream().map(flow -> flow.src() + flow.dst()).distinct().count());
        assertEquals(20 * 100_001, workload.deliveredBytes());
        for (int i = 0; i < flows.size(); i++) {
            assertEquals(
                    i % 4 == 0 ? Double.valueOf(0) : flows.get(i - 1).finishUs(),
                    flows.get(i).startUs());
        }
    }

    @Test
    void flowOverADeadLinkFailsWithItsCause() {
        var bench = new Bench("star:2");
        var workload = new Workload(bench.engine);
        WriteFlow flow = workload.start(plan(bench, 1, 2));
        bench.engine.advance(10 * Engine.MICROSECOND);
        bench.port("node2").disable();
        bench.engine.advance(20 * Engine.SECOND);
        assertEquals(WriteFlow.State.FAILED, flow.state());
        assertTrue(
                String.valueOf(flow.result().cause()).contains("RETRY_EXC_ERR"),
                flow.result().cause());
        assertEquals(0, Census.of(bench.cluster).queuePairs());
    }
}
