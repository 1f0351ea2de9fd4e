package muslin.cluster;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muslin.adapter.AdapterPort;
import muslin.cluster.files.NetFile;
import muslin.cluster.traffic.FlowPlan;
import muslin.cluster.traffic.Workload;
import muslin.cluster.traffic.WriteFlow;
import muslin.engine.Engine;
import muslin.fabric.Arbiter;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How links are shared: among lanes, and among flows with and without congestion control. */
class CongestionTest {
    /** Two senders on each switch, the hot host, the victim and its target. The trunk has twice the hosts' rate. */
    private static final String TWO_SWITCHES = """
        Hca 1 "far1"
        [1] "left"[1] # 4xEDR
        Hca 1 "far2"
        [1] "left"[2] # 4xEDR
        Hca 1 "near1"
        [1] "right"[1] # 4xEDR
        Hca 1 "near2"
        [1] "right"[2] # 4xEDR
        Hca 1 "hot"
        [1] "right"[3] # 4xEDR
        Hca 1 "victim"
        [1] "left"[3] # 4xEDR
        Hca 1 "idle"
        [1] "right"[4] # 4xEDR
        Switch 5 "left"
        [1] "far1"[1] # 4xEDR
        [2] "far2"[1] # 4xEDR
        [3] "victim"[1] # 4xEDR
        [5] "right"[5] # 4xHDR
        Switch 5 "right"
        [1] "near1"[1] # 4xEDR
        [2] "near2"[1] # 4xEDR
        [3] "hot"[1] # 4xEDR
        [4] "idle"[1] # 4xEDR
        [5] "left"[5] # 4xHDR
        """;

    private static Bench twoSwitches(long seed) {
        return new Bench(ClusterOptions.of(NetFile.parse(Path.of("two.net"), TWO_SWITCHES, warning -> {}))
                .withSeed(seed));
    }

    private static FlowPlan flow(Bench bench, int from, int to) {
        return FlowPlan.endless(bench.host(from), bench.host(to));
    }

    /** Each flow's share of a host link's payload rate, over the time of 20,000 packets that follow 5,000. */
    private static double[] shares(Bench bench, FlowPlan... plans) {
        long packetPs = bench.port("node1").rate().wireTimePs(4096 + 26);
        var workload = new Workload(bench.engine);
        List<WriteFlow> flows = Stream.of(plans).map(workload::start).toList();
        bench.engine.advance(5_000 * packetPs);
        long[] before = flows.stream().mapToLong(WriteFlow::deliveredBytes).toArray();
        bench.engine.advance(20_000 * packetPs);
        return IntStream.range(0, plans.length)
                .mapToDouble(i -> (flows.get(i).deliveredBytes() - before[i]) / 4096.0 / 20_000)
                .toArray();
    }

    private static double[] victimShares(Bench bench) {
        return shares(
                bench, flow(bench, 1, 5), flow(bench, 2, 5), flow(bench, 3, 5), flow(bench, 4, 5), flow(bench, 6, 7));
    }

    private static void arbitrate(Bench bench, boolean high, Arbiter.Entry... entries) {
        bench.ports().forEach(port -> port.arbiter().setTable(high, List.of(entries)));
    }

    private static double[] threeLevels(Bench bench, boolean oneSender, int... levels) {
        return shares(
                bench,
                IntStream.range(0, 3)
                        .mapToObj(i -> flow(bench, oneSender ? 1 : i + 1, 4).withSl(levels[i]))
                        .toArray(FlowPlan[]::new));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void weightsShareAFullLink(boolean oneSender) {
        var bench = new Bench("star:4");
        arbitrate(bench, false, new Arbiter.Entry(0, 64), new Arbiter.Entry(1, 128), new Arbiter.Entry(2, 192));
        assertArrayEquals(new double[] {1 / 6.0, 2 / 6.0, 3 / 6.0}, threeLevels(bench, oneSender, 0, 1, 2), 0.004);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void equalLanesShareEquallyWhateverTheirFlows(boolean oneSender) {
        assertArrayEquals(new double[] {0.25, 0.25, 0.5}, threeLevels(new Bench("star:4"), oneSender, 0, 0, 1), 0.005);
    }

    @Test
    void laneInNeitherTableSendsNothing() {
        var bench = new Bench("star:4");
        arbitrate(bench, false, new Arbiter.Entry(0, 64), new Arbiter.Entry(2, 0));
        assertArrayEquals(new double[] {1, 0, 0}, threeLevels(bench, true, 0, 1, 2), 0.005);
        assertEquals(0, bench.port("node1").ledger().laneCounters(1).get(PortCounter.XMIT_PACKETS));
        assertTrue(bench.port("node1").ledger().laneCounters(1).get(PortCounter.XMIT_WAIT) > 0);
    }

    @ParameterizedTest
    @CsvSource({"0,0.5", "3,0.75", "255,1"})
    void highLimitLetsTheLowTableIn(int limit, double highShare) {
        var bench = new Bench("star:3");
        arbitrate(bench, true, new Arbiter.Entry(1, 64));
        arbitrate(bench, false, new Arbiter.Entry(0, 64));
        bench.ports().forEach(port -> port.arbiter().setHighLimit(limit));
        assertArrayEquals(
                new double[] {highShare, 1 - highShare},
                shares(bench, flow(bench, 1, 3).withSl(1), flow(bench, 2, 3)),
                0.005);
    }

    @Test
    void victimSuffersWithTheFarSendersAndWaitingSpreadsUpstream() {
        Bench bench = twoSwitches(1);
        bench.engine.advance(Engine.SECOND);
        bench.ports().forEach(port -> assertEquals(0, port.counters().get(PortCounter.XMIT_WAIT)));
        assertArrayEquals(new double[] {1 / 6.0, 1 / 6.0, 1 / 3.0, 1 / 3.0, 1 / 6.0}, victimShares(bench), 0.01);
        assertEquals(
                List.of("node1:1", "node2:1", "node3:1", "node4:1", "node6:1", "switch1:5"),
                bench.ports()
                        .filter(port -> port.counters().get(PortCounter.XMIT_WAIT) > 0)
                        .map(Port::name)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void congestionControlFreesTheVictimAndIsFair(long seed) {
        Bench bench = twoSwitches(seed);
        CongestionSettings.DEFAULT.applyTo(bench.cluster);
        double[] shares = victimShares(bench);
        DoubleSummaryStatistics senders = Arrays.stream(shares, 0, 4).summaryStatistics();
        String figures = Arrays.toString(shares);

        assertTrue(shares[4] >= 0.85, figures);
        assertTrue(senders.getMax() <= 1.2 * senders.getMin(), figures);
        assertTrue(senders.getSum() >= 0.85, figures);
    }

    /** From the first mark until a sender slows down, when the hot host is 1,000 packets behind. */
    private static long reactionPs(boolean prescan) {
        var bench = new Bench("star:9");
        AdapterPort hot = bench.host(9).adapter().endPort(1);
        hot.receivePath().slowBy(Engine.MICROSECOND);
        var workload = new Workload(bench.engine);
        IntStream.rangeClosed(1, 8).forEach(from -> workload.start(flow(bench, from, 9)));
        while (hot.receivePath().dump().get(1).waiting() < 1000) {
            bench.engine.advance(Engine.MICROSECOND);
        }
        CongestionSettings.DEFAULT.applyTo(bench.cluster);
        hot.receivePath().setPrescan(prescan);
        while (bench.count("switch1:9", PortCounter.MARKED_FECN) == 0) {
            bench.engine.advance(Engine.MICROSECOND);
        }
        long markedPs = bench.engine.nowPs();
        while (bench.cluster.hosts().stream()
                .allMatch(host -> host.adapter().endPort(1).throttle().index(0) == 0)) {
            bench.engine.advance(Engine.MICROSECOND);
        }
        long tookPs = bench.engine.nowPs() - markedPs;
        workload.drain();
        bench.finish();
        long marks = bench.count("switch1:9", PortCounter.MARKED_FECN);
        assertEquals(marks, bench.count("node9", PortCounter.RCV_FECN));
        long notices = IntStream.rangeClosed(1, 8)
                .mapToLong(n -> bench.count("node" + n, PortCounter.RCV_BECN))
                .sum();
        // A prescan can find more marks at once than there are send buffers for CNPs.
        assertTrue(prescan ? notices <= marks : notices == marks, notices + " notices of " + marks + " marks");
        return tookPs;
    }

    @Test
    void prescanShortensTheTimeFromMarkToSlowDown() {
        assertEquals(1000, Workload.micros(reactionPs(false)), 20);
        assertTrue(reactionPs(true) <= 66 * Engine.MICROSECOND);
    }
}
