package muslin.transport;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import muslin.engine.Counters;
import muslin.engine.Engine;
import muslin.wire.Packet;
import muslin.wire.PacketPool;

/** Two QPs at mixed work, over a channel that loses, duplicates and reorders. */
final class LossyRun {
    private static final long STEP_PS = Engine.MICROSECOND;
    private static final int MAX_STEPS = 2_000_000;

    /** Retries are finite, so the channel turns perfect after this many faults without a completion. */
    private static final int FAULTS_IN_A_ROW = 6;

    private record Side(Station station, List<Packet> incoming) {}

    private final SplittableRandom random;
    private final Engine engine;
    private final PacketPool packets = new PacketPool();
    private final Side one;
    private final Side other;
    private final MixedWork work;
    private final double faultRate;
    private int faultsLeft = FAULTS_IN_A_ROW;

    LossyRun(long seed) {
        random = new SplittableRandom(seed);
        engine = new Engine(random.nextBoolean() ? 0 : Long.MAX_VALUE - 50 * STEP_PS);
        var dma = new Dma(engine, random.nextInt(3) * random.nextLong(20 * STEP_PS));
        faultRate = random.nextDouble(0.3);
        one = newSide(dma, 2);
        other = newSide(dma, 4);
        // A third of the runs have a send window, which also cuts long reads into parts.
        if (seed % 3 == 2) {
            one.station.transport.expectRealPeers(24);
            other.station.transport.expectRealPeers(1);
        }
        work = new MixedWork(random, one.station, other.station, false);
        work.onProgress = () -> faultsLeft = FAULTS_IN_A_ROW;
        work.connect(List.of(pathTo(other.station), pathTo(one.station)));
        work.plan(random.nextInt(1, 60));
    }

    private Side newSide(Dma dma, int lid) {
        return new Side(new Station(engine, packets, dma, QpType.RC, lid, MixedWork.MEMORY_BYTES), new ArrayList<>());
    }

    private static QpAttributes pathTo(Station peer) {
        QpAttributes path = Tenant.pathTo(peer.port.address().lid(), peer.qp.number());
        path.timeout = 8;
        return path;
    }

    void runAndCheck() {
        for (int quiet = 0, idle = 0, steps = 0; quiet < 20; steps++) {
            assertTrue(steps < MAX_STEPS, "the work never ends");
            work.postSome();
            boolean forth = step(one, other);
            boolean busy = step(other, one) || forth;
            quiet = busy || !work.isComplete() ? 0 : quiet + 1;
            idle = busy ? 0 : idle + 1;
            // The time-outs for real peers are long.
            engine.advance(busy ? STEP_PS : idle < 200 ? 20 * STEP_PS : 1000 * STEP_PS);
        }
        work.checkOutcome();
        assertEquals(0, packets.inUse());
    }

    void addCounts(Counters<TransportCounter> totals) {
        for (TransportCounter counter : TransportCounter.values()) {
            totals.add(
                    counter,
                    one.station.port.counters().get(counter)
                            + other.station.port.counters().get(counter));
        }
    }

    /** Returns whether any packet is on its way to the peer. */
    private boolean step(Side side, Side peer) {
        Station station = side.station;
        station.port.sendBufferFree = random.nextInt(8) > 0;
        List<Packet> batch = side.incoming.subList(0, Math.min(side.incoming.size(), random.nextInt(5)));
        station.deliver(station.port, batch.toArray(new Packet[0]));
        batch.clear();
        for (int burst = random.nextInt(1, 4); burst > 0; burst--) {
            Packet packet = station.port.pull(engine.nowPs() + random.nextLong(3 * STEP_PS));
            if (packet != null) {
                carry(packet, peer.incoming);
            }
        }
        return !peer.incoming.isEmpty();
    }

    private void carry(Packet packet, List<Packet> line) {
        if (faultsLeft == 0 || random.nextDouble() >= faultRate) {
            line.add(packet);
            return;
        }
        faultsLeft--;
        switch (random.nextInt(3)) {
            case 0 -> packet.release();
            case 1 -> line.add(random.nextInt(line.size() + 1), packet);
            default -> {
                line.add(random.nextInt(line.size() + 1), copyOf(packet));
                line.add(packet);
            }
        }
    }

    private Packet copyOf(Packet packet) {
        Packet copy = packets.take(packet.opcode().code(), false, packet.payloadBytes());
        System.arraycopy(packet.headers, 0, copy.headers, 0, packet.headerBytes());
        if (packet.source() == null) {
            System.arraycopy(packet.heldPayload(), 0, copy.heldPayload(), 0, packet.payloadBytes());
        } else {
            copy.referTo(packet.source(), packet.sourceOffset());
        }
        return copy;
    }
}
