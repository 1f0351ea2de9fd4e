package muslin.live;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import muslin.capture.Capture;
import muslin.cluster.Census;
import muslin.cluster.Cluster;
import muslin.cluster.ClusterOptions;
import muslin.cluster.Explanation;
import muslin.cluster.TopologySpec;
import muslin.cluster.WriteStream;
import muslin.cluster.fault.FaultKind;
import muslin.cluster.fault.FaultPlan;
import muslin.cluster.fault.Faults;
import muslin.engine.Engine;
import muslin.fabric.PortCounter;
import muslin.transport.TransportCounter;
import muslin.transport.VerbsException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Picoseconds in a long last 106 days. */
class ClockOverflowTest {
    private static final long DAY_NS = Duration.ofDays(1).toNanos();

    private final Engine engine = new Engine(Long.MAX_VALUE - 20 * Engine.MICROSECOND);
    private final Cluster cluster = new Cluster(engine, ClusterOptions.of(TopologySpec.parse("star:2")), 0);
    private final Faults faults = new Faults(cluster);
    private final WallPacer pacer = new WallPacer(engine);
    private long wallNs = System.nanoTime();

    /** Sleeps for as long as the pacer says, as a worker does. */
    private void live(Duration time) {
        long endNs = wallNs + time.toNanos();
        for (long sleepNs = pacer.advance(wallNs); sleepNs == 0 || wallNs != endNs; sleepNs = pacer.advance(wallNs)) {
            // The wall clock has no picoseconds, so time must pass for an event that is less than a nanosecond away.
            wallNs += Math.min(Math.max(1, sleepNs), endNs - wallNs);
        }
    }

    private void write() throws VerbsException {
        var intact = new ArrayList<Boolean>();
        new WriteStream(engine, cluster.hosts().get(0), cluster.hosts().get(1), 1 << 20, intact::add).start();
        live(Duration.ofSeconds(10));
        assertEquals(List.of(true), intact);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 150, 213, 400})
    void linksCarryTrafficAfterAnyRest(int days) throws VerbsException {
        write();
        long sent = cluster.hostLinks().getFirst().counters().get(PortCounter.XMIT_DATA);
        live(Duration.ofDays(days));
        write();
        assertEquals(2 * sent, cluster.hostLinks().getFirst().counters().get(PortCounter.XMIT_DATA));
        assertEquals(0, cluster.hosts().get(1).adapter().endPort(1).counters().get(TransportCounter.RC_TIMEOUTS));
        assertEquals(days, engine.elapsedNs() / DAY_NS);
    }

    @Test
    void faultThatIsWeeksAwayComesOnTime() {
        faults.add(new FaultPlan(FaultKind.LINK_DOWN, "node1").with("at", "480h"));
        live(Duration.ofDays(20).minusMinutes(1));
        assertEquals(2, Census.of(cluster).activeLinks());
        live(Duration.ofMinutes(2));
        assertEquals(1, Census.of(cluster).activeLinks());
    }

    @Test
    void journalKeepsItsOrderAndItsAges() {
        for (String host : List.of("node1", "node2")) {
            faults.add(new FaultPlan(FaultKind.LINK_DOWN, host));
            live(Duration.ofDays(150));
        }
        assertEquals(
                List.of("node1:1 300", "node2:1 150"),
                Explanation.of(cluster, null, false).stream()
                        .map(told -> told.place() + " " + Math.round(told.ageUs() * 1e3 / DAY_NS))
                        .toList());
    }

    @Test
    void captureHasTheTimeOfEachPacket() throws Exception {
        faults.add(new FaultPlan(FaultKind.DROP, "node2").with("rate", "1%"));
        var capture = new Capture(engine, 0, cluster.hostLinks(), new Capture.Options(40, -1, false));
        write();
        live(Duration.ofDays(300));
        write();
        capture.end();
        var file = new ByteArrayOutputStream();
        capture.writeTo(file);

        var days = new LinkedHashSet<Integer>();
        for (ByteBuffer in = ByteBuffer.wrap(file.toByteArray()).position(24);
                in.hasRemaining();
                in.position(in.position() + 16 + in.getInt(in.position() + 8))) {
            days.add(in.getInt(in.position()) / 86_400);
        }
        assertEquals(List.of(0, 300), List.copyOf(days));
    }
}
