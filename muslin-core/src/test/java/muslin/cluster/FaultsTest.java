package muslin.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import muslin.cluster.console.Console;
import muslin.cluster.console.Verb;
import muslin.cluster.fault.FaultKind;
import muslin.cluster.fault.FaultPlan;
import muslin.cluster.fault.Faults;
import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.fabric.PortCounter;
import muslin.fabric.PortState;
import muslin.transport.TransportCounter;
import muslin.transport.VerbsException;
import org.junit.jupiter.api.Test;

/** Faults in virtual time. */
class FaultsTest {
    private static final int BYTES = 2 << 20;

    private static FaultPlan plan(String words) {
        String[] word = words.split(" ", -1);
        var plan = new FaultPlan(FaultKind.parse(word[0]), word[1]);
        for (int i = 2; i < word.length; i += 2) {
            plan.with(word[i], word[i + 1]);
        }
        return plan;
    }

    private static long transport(Bench bench, int host, TransportCounter counter) {
        return bench.host(host).adapter().endPort(1).counters().get(counter);
    }

    /** The stream has arrived whole, and no packet or credit is left over. */
    private static void finish(Bench bench, int streams) {
        bench.engine.advance(1000 * Engine.SECOND);
        assertEquals(streams, bench.finishPs.size());
        assertEquals(0, bench.cluster.packets().inUse());
        bench.ports().forEach(port -> assertEquals(0, port.creditsInUse()));
    }

    private static List<Long> lossyRun(long seed) throws VerbsException {
        var bench = new Bench(ClusterOptions.of(TopologySpec.parse("fat-tree:radix=4,levels=2"))
                .withSeed(seed));
        var faults = new Faults(bench.cluster);
        for (String kind : List.of("drop", "corrupt", "duplicate", "reorder")) {
            faults.add(plan(kind + " switch1 rate 1%"));
        }
        faults.add(plan("delay node8 rate 5% by 3us"));
        faults.add(plan("reorder node2 rate 1% by 2us"));
        bench.stream(1, 8, BYTES);
        bench.stream(7, 2, BYTES);
        finish(bench, 2);
        faults.list().forEach(fault -> assertTrue(fault.fired() > 0, fault::toString));
        return bench.finishPs;
    }

    @Test
    void randomFaultsFollowTheSeedAndLoseNoByte() throws VerbsException {
        var outcomes = new HashSet<List<Long>>();
        for (long seed = 1; seed <= 10; seed++) {
            outcomes.add(lossyRun(seed));
        }
        assertEquals(10, outcomes.size());
        assertTrue(outcomes.contains(lossyRun(4)));
    }

    @Test
    void nthHitsOnePacketOfItsKindAndDirection() throws VerbsException {
        var bench = new Bench("star:2");
        var faults = new Faults(bench.cluster);
        faults.add(plan("corrupt node2 nth 3 opcode RC_RDMA_WRITE_FIRST"));
        faults.add(plan("drop node2 opcode write direction out"));
        faults.add(plan("drop node2 qpn 5"));
        bench.stream(1, 2, BYTES);
        finish(bench, 1);
        assertEquals(
                List.of(1L, 0L, 0L),
                faults.list().stream().map(Faults.Entry::fired).toList());
        assertEquals(1, bench.count("node2", PortCounter.RCV_ERRORS));
        assertEquals(1, transport(bench, 1, TransportCounter.SEQ_NAKS));
        assertTrue(Explanation.of(bench.cluster, null, false).toString().contains("PSN 0x21 came where 0x20 was due"));
    }

    @Test
    void delayKeepsTheOrderAlsoWhenItEnds() throws VerbsException {
        var bench = new Bench("star:2");
        new Faults(bench.cluster).add(plan("delay node1 rate 10% by 20us for 100us"));
        bench.stream(1, 2, BYTES);
        bench.finish();
        assertTrue(bench.finishPs.getFirst() > 150 * Engine.MICROSECOND);
    }

    @Test
    void faultsBeginAndEndOnTimeAndOverlap() {
        var bench = new Bench("star:2");
        var faults = new Faults(bench.cluster);
        faults.add(plan("link-down node1 at 2s for 200ms"));
        faults.add(plan("link-down switch1:1 at 2.1s for 200ms"));
        var states = new ArrayList<PortState>();
        for (long stepUs : new long[] {1_999_999, 1, 299_999, 1, 1000}) {
            bench.engine.advance(stepUs * Engine.MICROSECOND);
            states.add(bench.port("node1").state());
        }
        assertEquals(
                List.of(PortState.ACTIVE, PortState.DOWN, PortState.DOWN, PortState.INIT, PortState.ACTIVE), states);
        assertEquals(1, bench.count("node1", PortCounter.LINK_DOWNED));
    }

    @Test
    void degradedLinkIsSlowerUntilItIsCleared() throws VerbsException {
        var whole = new Bench("star:2");
        whole.stream(1, 2, BYTES);
        whole.finish();
        var bench = new Bench("star:2");
        var faults = new Faults(bench.cluster);
        int narrow = faults.add(plan("degrade node2 width 1x"));
        bench.stream(1, 2, BYTES);
        bench.finish();
        assertEquals(4, (double) bench.finishPs.getFirst() / whole.finishPs.getFirst(), 0.1);
        faults.add(plan("degrade node2 speed edr"));
        assertEquals("1xEDR", bench.port("switch1:2").rate().toString());
        faults.clear(narrow);
        assertEquals("4xEDR", bench.port("node2").rate().toString());
    }

    @Test
    void faultOnAPulledCableLeavesItsSuccessorAlone() {
        var bench = new Bench("star:2");
        var faults = new Faults(bench.cluster);
        faults.add(plan("link-down node1 for 1s"));
        faults.add(plan("degrade node1 width 1x at 2s"));
        var console = new Console(bench.cluster, faults);
        console.execute(Verb.UNLINK, "node1");
        console.execute(Verb.RELINK, "node1");
        bench.engine.advance(3 * Engine.SECOND);
        assertEquals(PortState.ACTIVE, bench.port("node1").state());
        assertEquals(4, bench.port("node1").rate().width());
    }

    @Test
    void journalStaysBounded() {
        var engine = new Engine();
        for (int qpn = 0; qpn < 3 * Journal.CAPACITY; qpn++) {
            engine.journal().add(Journal.Kind.ERROR, "node1", qpn, Cause.of("error %d", qpn));
        }
        assertEquals(Journal.CAPACITY, engine.journal().entries().size());
    }
}
