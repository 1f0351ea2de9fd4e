package muslin.transport;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import muslin.adapter.Adapter;
import muslin.adapter.AdapterPort;
import muslin.cluster.Census;
import muslin.cluster.PortSnapshot;
import muslin.engine.Cause;
import muslin.engine.Counters;
import muslin.engine.Engine;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;

/** Mixed work between the hosts of a random fabric, under faults. */
final class FabricRun {
    private static final long DAY_PS = 86_400 * Engine.SECOND;

    /** 67 ms: seven of them outlast any mild fault and any queue. */
    private static final int PATIENT_TIMEOUT = 14;

    private record Connection<W>(W work, List<Tenant> ends) {
        void close() {
            ends.forEach(end -> end.transport.destroy(end.qp));
        }
    }

    private final SplittableRandom random;
    private final RandomFabric fabric;
    private final long spanPs;
    private final boolean harsh;
    private final List<Port> usedPorts = new ArrayList<>();
    private final List<Tenant> tenants = new ArrayList<>();
    private final List<Connection<MixedWork>> connections = new ArrayList<>();
    private final List<Connection<UnreliableWork>> unreliable = new ArrayList<>();

    FabricRun(long seed) {
        random = new SplittableRandom(seed);
        spanPs = Engine.MICROSECOND << random.nextInt(3, 13);
        harsh = random.nextInt(4) == 0;
        fabric = new RandomFabric(random, spanPs);
        List<AdapterPort> ports = fabric.cluster.hosts().stream()
                .flatMap(host -> host.ports().stream())
                .toList();
        // Half of the connections meet at one port, which congests its link.
        AdapterPort hot = fabric.pick(ports);
        for (int left = random.nextInt(2, 10); left > 0; left--) {
            join(
                    fabric.pick(List.of(QpType.RC, QpType.RC, QpType.RC, QpType.RC, QpType.UC, QpType.UD)),
                    fabric.pick(ports),
                    random.nextBoolean() ? hot : fabric.pick(ports));
        }
        if (harsh && random.nextBoolean()) {
            fabric.limitHeadLife();
        }
    }

    private void join(QpType type, AdapterPort from, AdapterPort to) {
        Tenant one = settleAt(from, type);
        Tenant other = settleAt(to, type);
        int sl = random.nextInt(Port.DATA_LANES);
        List<QpAttributes> paths = List.of(path(from, to, other, sl), path(to, from, one, sl));
        if (type == QpType.RC) {
            var work = new MixedWork(random, one, other, harsh);
            work.connect(paths);
            connections.add(new Connection<>(work, List.of(one, other)));
        } else {
            unreliable.add(new Connection<>(new UnreliableWork(random, one, other, paths), List.of(one, other)));
        }
    }

    private Tenant settleAt(AdapterPort port, QpType type) {
        usedPorts.add(port.link());
        int bytes = type == QpType.RC ? MixedWork.MEMORY_BYTES : UnreliableWork.MEMORY_BYTES;
        tenants.add(new Tenant(((Adapter) port.link().node()).transport(), type, bytes, false));
        return tenants.getLast();
    }

    private QpAttributes path(AdapterPort from, AdapterPort to, Tenant peer, int sl) {
        QpAttributes path = Tenant.pathTo(0, peer.qp.number());
        path.port = from.link().number();
        path.route = from.address().addressing().routeBetween(from.address(), to.address(), sl);
        path.timeout = harsh ? random.nextInt(1, 12) : PATIENT_TIMEOUT;
        path.minRnrTimer = random.nextInt(1, 12);
        return path;
    }

    void runAndCheck() {
        try {
            runRound();
            if (random.nextBoolean()) {
                // Times that the first round left behind now seem to lie ahead, or have been lapped.
                for (int days = random.nextInt(100, 450); days > 0; days--) {
                    fabric.engine.advance(DAY_PS);
                }
                runRound();
            }
            connections.forEach(Connection::close);
            checkFabric();
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError(failure + "\non " + fabric, failure);
        }
    }

    private void runRound() {
        for (int left = random.nextInt(7); left > 0; left--) {
            fabric.addFault(usedPorts, spanPs, harsh);
        }
        connections.forEach(connection -> connection.work.plan(random.nextInt(1, 40)));
        for (boolean more = true; more; fabric.engine.advance(random.nextLong(spanPs / 8))) {
            more = false;
            for (Connection<MixedWork> connection : connections) {
                more |= connection.work.postSome();
            }
            for (Connection<UnreliableWork> connection : unreliable) {
                more |= connection.work.postSome();
            }
        }
        fabric.settle();
        checkWork();
        assertEquals(Engine.NEVER, fabric.engine.untilNextEventPs(), "the time to the next event");
    }

    /** Only the sound RC connections stay. */
    private void checkWork() {
        for (Connection<MixedWork> connection : List.copyOf(connections)) {
            boolean failed = connection.work.hasFailed();
            if (failed) {
                connection.ends.forEach(end -> end.qp.failFatally(Cause.of("its peer has failed")));
                fabric.settle();
            }
            connection.work.checkOutcome();
            if (failed) {
                connection.close();
                connections.remove(connection);
            }
        }
        for (Connection<UnreliableWork> connection : unreliable) {
            connection.work.checkOutcome(!fabric.lossy);
            connection.close();
        }
        unreliable.clear();
        fabric.settle();
    }

    private void checkFabric() {
        Census census = Census.of(fabric.cluster);
        assertEquals(0, census.packetsInFlight(), "packets outside the pool");
        assertEquals(census.links(), census.activeLinks(), "active links");
        for (Port port : fabric.cabledPorts()) {
            assertEquals(0, port.creditsInUse(), "credits of " + port.name());
            Counters<PortCounter> counters = port.counters();
            assertTrue(counters.get(PortCounter.XMIT_WAIT) >= 0, "the wait of " + port.name());
            if (!fabric.lossy) {
                assertEquals(
                        counters.get(PortCounter.XMIT_DATA),
                        port.peer().counters().get(PortCounter.RCV_DATA),
                        "data from " + port.name());
                assertEquals(0, counters.get(PortCounter.XMIT_DISCARDS), "discards of " + port.name());
            }
        }
    }

    /** Adds the names of the counters that have moved, and of the statuses that requests have ended with. */
    void addReached(Set<String> reached) {
        for (Port port : fabric.cabledPorts()) {
            PortSnapshot snapshot = PortSnapshot.of(port);
            Stream.of(snapshot.counters(), snapshot.transport())
                    .flatMap(counters -> counters.entrySet().stream())
                    .filter(counter -> counter.getValue() > 0)
                    .forEach(counter -> reached.add(counter.getKey()));
        }
        tenants.forEach(
                tenant -> tenant.sent.forEach(done -> reached.add(done.status().name())));
    }
}
