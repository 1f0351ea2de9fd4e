package muslin.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import muslin.cluster.fault.Faults;
import muslin.cluster.simulation.Results;
import muslin.cluster.simulation.Simulation;
import muslin.cluster.traffic.ConnectionMatrix;
import muslin.cluster.traffic.FlowPlan;
import muslin.cluster.traffic.FlowResult;
import muslin.cluster.traffic.Patterns;
import muslin.cluster.traffic.Workload;
import muslin.engine.Engine;
import muslin.fabric.LinkRate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulationTest {
    @TempDir
    Path directory;

    /** As in a simulation, no completion waits for copies. */
    private static Bench bench(String topology, String rate) {
        return new Bench(ClusterOptions.of(TopologySpec.parse(topology)).withLinkRate(LinkRate.parse(rate)), 0);
    }

    private static Results run(Bench bench, Consumer<Workload> filler) {
        var workload = new Workload(bench.engine);
        filler.accept(workload);
        var simulation = new Simulation(bench.cluster, new Faults(bench.cluster), workload, Engine.NEVER);
        boolean running = true;
        while (running) {
            running = simulation.step();
        }
        return simulation.finish();
    }

    private Results runMatrix(String text) throws IOException {
        Path file = Files.writeString(directory.resolve("m.cm"), text);
        var bench = bench("star:4", "100G");
        return run(bench, workload -> ConnectionMatrix.read(file, bench.cluster.hosts(), workload));
    }

    @ParameterizedTest
    @CsvSource({"2, 1, 4", "3, 3, 4096", "16, 5, 65540", "16, 5, 2000000"})
    void loneFlowTakesTheTimeOfTheClosedForm(int target, int switches, long bytes) {
        var bench = bench("fat-tree:radix=4,levels=3", "100G");
        Results results = run(
                bench,
                workload -> workload.start(
                        FlowPlan.endless(bench.host(1), bench.host(target)).withBytes(bytes)));

        long wireBytes = bytes + 26 * Math.ceilDiv(bytes, 4096) + 16 * Math.ceilDiv(bytes, 65_536) + 30;
        long expectedPs = 80 * wireBytes + 2 * (110_000L * switches + 10_000);
        assertEquals(expectedPs / 1e6, results.flows().getFirst().finishUs());
        assertEquals(expectedPs / 1e6, results.durationUs());
        bench.finish();
    }

    @Test
    void ringAllreduceTakesItsStepsOneAfterAnother() {
        var bench = bench("star:4", "100G");
        Results results = run(
                bench,
                workload -> new Patterns(
                                workload,
                                (from, to) -> FlowPlan.endless(from, to).withBytes(4_000_000))
                        .ringAllreduce(bench.cluster.hosts()));

        assertEquals(Map.of("finished", 24), results.flowStates());
        assertEquals(24_000_000, results.deliveredBytes());
        assertEquals(6 * 80.53, results.durationUs(), 2);
    }

    @Test
    void runEndsBeforeItsTimesOverflow() {
        var bench = bench("star:2", "100G");
        // Half a year's work.
        var plan = new FlowPlan(bench.host(1), bench.host(2), 2_000_000_000, 0, 0, 1e-6);
        Results results = run(bench, workload -> workload.start(plan));
        assertEquals("time-limit", results.outcome());
        assertEquals(Workload.micros(Simulation.LONGEST_PS), results.durationUs());
    }

    @Test
    void heavyCongestionIsNoDeadlock() {
        var bench = bench("fat-tree:radix=8,levels=3", "10G");
        Results results = run(
                bench,
                workload -> new Patterns(
                                workload,
                                (from, to) -> FlowPlan.endless(from, to).withBytes(100_000))
                        .incast(bench.cluster.hosts(), bench.host(1)));

        assertEquals("finished", results.outcome());
        assertNull(results.deadlock());
        assertEquals("node1:1", results.busiestPorts().getFirst().peer());
        assertEquals(1, results.busiestPorts().getFirst().busy(), 0.001);
    }

    @Test
    void triggersStartTheirFlows() throws IOException {
        Results results = runMatrix("""
                Nodes 4
                Connections 6
                Triggers 3
                0->1 id 1 start 0 size 100000 send_done_trigger 1 recv_done_trigger 2
                2->3 id 2 start 5000000 size 100000 send_done_trigger 1 recv_done_trigger 2
                1->0 id 3 trigger 1 size 1000 send_done_trigger 3
                3->2 id 4 trigger 2 size 1000
                3->2 id 5 trigger 2 size 1000 prio 3
                0->2 id 6 trigger 3 size 1000
                trigger id 1 barrier count 2
                trigger id 2 multishot
                trigger id 3 oneshot
                """);

        List<FlowResult> flows = results.flows();
        double ackUs = (30 * 80 + 120_000) / 1e6;
        assertEquals("finished", results.outcome());
        assertEquals(
                List.of("node3", "node4", 5.0),
                List.of(flows.get(1).src(), flows.get(1).dst(), flows.get(1).startUs()));
        assertEquals(flows.get(1).finishUs(), flows.get(2).startUs());
        assertEquals(flows.get(0).finishUs() - ackUs, flows.get(3).startUs(), 1e-9);
        assertEquals(flows.get(1).finishUs() - ackUs, flows.get(4).startUs(), 1e-9);
        assertEquals(flows.get(2).finishUs(), flows.get(5).startUs());
    }

    @Test
    void flowThatNothingTriggersEndsTheRun() throws IOException {
        Results results = runMatrix(
                "0->1 start 0 size 9 send_done_trigger 1\n1->0 trigger 1 size 9\ntrigger id 1 barrier count 2");

        assertEquals("never-triggered", results.outcome());
        assertEquals(Map.of("finished", 1, "waiting", 1), results.flowStates());
    }

    @Test
    void matrixReadsAsPeopleSaveIt() throws IOException {
        assertEquals(
                runMatrix("Nodes 4\nConnections 1\n0->1 start 2000000 size 5000\n"),
                runMatrix(
                        "\uFEFF# one flow\r\nNODES\t4\r\n\r\nconnections 1 \r\n  0 -> 1\tSize 5000 START 2e6 # late\r\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Nodes 5                                | :1: the file is for 5 hosts, and the topology has 4
            0->4 start 0 size 1                    | :1: a host of this topology must be a whole number from 0 to 3
            ;0->1 start 0 sise 1                   | :2: 'sise' is not a word of a flow: give one of id, start, size
            0->1 size 1                            | :1: a flow needs a size, and either a start or a trigger
            0->1 start 0 size                      | :1: the line ends too soon
            0->1 start -1 size 1                   | :1: start must be a number of picoseconds
            0->1 trigger 7 size 1                  | :1: no line defines trigger 7
            Connections 2;0->1 start 0 size 1      | :1: 2 connections are announced, and the file has 1
            trigger id 1 barrier                   | :1: a trigger needs an id, and one of
            failure switch_type AGG                | :1: htsim's failures name its own switches
            0->1 start 0 size 0                    | set a time-limit
            Nodes 4                                | it has no flows
            """)
    void badMatrixIsRefusedWithItsLine(String text, String message) {
        var refusal = assertThrows(IllegalArgumentException.class, () -> runMatrix(text.replace(';', '\n')));
        assertTrue(refusal.getMessage().contains(message), refusal.getMessage());
    }
}
