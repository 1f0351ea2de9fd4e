package muslin.cluster;

import static muslin.transport.TransportCounter.LOOP_PKTS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muslin.engine.Engine;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.fabric.Switch;
import muslin.transport.VerbsException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficTest {
    private static final int MIB = 1 << 20;

    /** A full packet has 26 bytes of headers and checksums. */
    private static final double PAYLOAD_SHARE = 4096.0 / (4096 + 26);

    @ParameterizedTest
    @CsvSource({"star:2,1G,1", "star:2,4xHDR,200", "'fat-tree:radix=2,levels=3',NDR,400"})
    void linkDeliversItsRate(String topology, String rate, double gbps) throws VerbsException {
        var bench = new Bench(topology, rate);
        bench.stream(1, 2, 16 * MIB);
        bench.finish();
        assertEquals(gbps * PAYLOAD_SHARE, gbps(16 * MIB, bench.finishPs.getFirst()), gbps / 100);
    }

    @Test
    void bothDirectionsRunAtOnce() throws VerbsException {
        var bench = new Bench("star:2", "1G");
        bench.stream(1, 2, 4 * MIB);
        bench.stream(2, 1, 4 * MIB);
        bench.finish();
        assertEquals(PAYLOAD_SHARE, gbps(4 * MIB, bench.finishPs.get(1)), 0.01);
    }

    @Test
    void incastBacksUpWithoutLossAndSharesFairly() throws VerbsException {
        var bench = new Bench("star:5");
        for (int sender = 2; sender <= 5; sender++) {
            bench.stream(sender, 1, 4 * MIB);
        }
        bench.engine.advance(100 * Engine.MICROSECOND);
        for (int sender = 2; sender <= 5; sender++) {
            assertTrue(bench.port("node" + sender).creditsInUse() > 512 - 2 * 65, "the switch's buffer is full");
        }
        bench.finish();
        assertEquals(4, bench.finishPs.size());
        bench.finishPs.forEach(ps -> assertEquals(50 * PAYLOAD_SHARE, gbps(4 * MIB, ps), 0.5));
    }

    @Test
    void qpsOfOneHostShareItsLink() throws VerbsException {
        var bench = new Bench("star:3");
        bench.stream(1, 2, 8 * MIB);
        bench.stream(1, 3, 8 * MIB);
        bench.finish();
        assertEquals(100 * PAYLOAD_SHARE, gbps(8 * MIB, bench.finishPs.get(0)), 1);
        assertEquals(100 * PAYLOAD_SHARE, gbps(8 * MIB, bench.finishPs.get(1)), 1);
    }

    @ParameterizedTest
    @CsvSource({"4,1", "4,2", "6,2", "4,3", "6,3", "4,4", "2,4"})
    void everyHostReachesEveryOtherAndEachTierIsUsedEvenly(int radix, int levels) throws VerbsException {
        var bench = new Bench("fat-tree:radix=" + radix + ",levels=" + levels);
        int hosts = bench.cluster.hosts().size();
        for (int from = 1; from <= hosts; from++) {
            for (int to = 1; to <= hosts; to++) {
                bench.write(from, to, 8, 0);
            }
        }
        bench.finish();
        List<Switch> switches = bench.cluster.switches();
        int top = hosts / radix;
        for (int first = 0; first < switches.size(); first += 2 * top) {
            List<Long> loads = switches.subList(first, Math.min(first + 2 * top, switches.size())).stream()
                    .map(relay -> relay.ports().stream()
                            .mapToLong(port -> port.counters().get(PortCounter.XMIT_PACKETS))
                            .sum())
                    .distinct()
                    .toList();
            assertEquals(1, loads.size(), "loads in the tier from switch" + (first + 1) + ": " + loads);
            assertTrue(loads.getFirst() > 0);
        }
    }

    @Test
    void shiftAcrossPodsRunsAtFullRate() throws VerbsException {
        var bench = new Bench("fat-tree:radix=4,levels=3");
        for (int host = 0; host < 16; host++) {
            bench.stream(host + 1, (host + 5) % 16 + 1, 4 * MIB);
        }
        bench.finish();
        assertEquals(200 * PAYLOAD_SHARE, gbps(4 * MIB, bench.finishPs.get(15)), 10);
    }

    @Test
    void countersMoveExactlyAlongThePathAndNowhereElse() throws VerbsException {
        var bench = new Bench("fat-tree:radix=4,levels=3");
        bench.write(1, 16, 10_001, 3);
        bench.finish();
        var expected = new HashMap<Port, Map<PortCounter, Long>>();
        // Three packets with LRH, BTH and ICRC, one RETH, and three bytes of padding; back comes one ACK.
        assertEquals(6, addPath(expected, bench, 1, 16, 3, (3 * 24 + 16 + 10_001 + 3) / 4));
        assertEquals(6, addPath(expected, bench, 16, 1, 1, (24 + 4) / 4));
        bench.ports().forEach(port -> {
            for (PortCounter counter : PortCounter.values()) {
                long count = expected.getOrDefault(port, Map.of()).getOrDefault(counter, 0L);
                String name = port.node().name() + ":" + port.number() + " " + counter;
                assertEquals(count, port.counters().get(counter), name);
                if (count > 0 && PortCounter.PER_LANE.contains(counter)) {
                    assertEquals(count, port.ledger().laneCounters(3).get(counter), name);
                }
            }
        });
    }

    /** Follows the forwarding tables, and returns the number of links. */
    private static int addPath(
            Map<Port, Map<PortCounter, Long>> counts, Bench bench, int from, int to, long packets, long words) {
        int lid = bench.host(to).adapter().endPort(1).address().lid();
        int links = 0;
        for (Port out = bench.port("node" + from); out != null; links++) {
            counts.computeIfAbsent(out, _ -> new HashMap<>())
                    .putAll(Map.of(
                            PortCounter.XMIT_DATA,
                            words,
                            PortCounter.XMIT_PACKETS,
                            packets,
                            PortCounter.UNICAST_XMIT_PACKETS,
                            packets));
            counts.computeIfAbsent(out.peer(), _ -> new HashMap<>())
                    .putAll(Map.of(
                            PortCounter.RCV_DATA,
                            words,
                            PortCounter.RCV_PACKETS,
                            packets,
                            PortCounter.UNICAST_RCV_PACKETS,
                            packets));
            out = out.peer().node() instanceof Switch relay ? relay.port(relay.route(lid)) : null;
        }
        return links;
    }

    @Test
    void loopbackNeverReachesTheLink() throws VerbsException {
        var bench = new Bench("star:2");
        bench.write(1, 1, 10_000, 0);
        bench.finish();
        assertEquals(4, bench.host(1).adapter().endPort(1).counters().get(LOOP_PKTS));
        assertEquals(
                0, bench.count("node1", PortCounter.XMIT_PACKETS) + bench.count("switch1:1", PortCounter.RCV_PACKETS));
    }

    @Test
    void steadyTrafficAllocatesNothing() throws VerbsException {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        var bench = new Bench("fat-tree:radix=4,levels=2");
        bench.stream(1, 8, Long.MAX_VALUE);
        bench.stream(3, 8, Long.MAX_VALUE);
        bench.stream(8, 1, Long.MAX_VALUE);
        bench.engine.advance(3 * Engine.MILLISECOND);
        long packets = bench.count("node8", PortCounter.RCV_PACKETS);
        long before = threads.getCurrentThreadAllocatedBytes();
        bench.engine.advance(10 * Engine.MILLISECOND);
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        assertTrue(bench.count("node8", PortCounter.RCV_PACKETS) - packets > 50_000);
        assertTrue(allocated < 16 * 1024, allocated + " bytes");
    }

    private static double gbps(long bytes, long durationPs) {
        return bytes * 8 * 1000.0 / durationPs;
    }
}
