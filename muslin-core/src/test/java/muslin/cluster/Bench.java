package muslin.cluster;

import static muslin.transport.Status.SUCCESS;
import static muslin.transport.TransportCounter.RC_RESENDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import muslin.engine.Engine;
import muslin.fabric.LinkRate;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.transport.Operation;
import muslin.transport.Status;
import muslin.transport.VerbsException;

/** A cluster in virtual time. Its clock wraps a few microseconds after the start. */
final class Bench {
    private static final long START_PS = Long.MAX_VALUE - 5 * Engine.MICROSECOND;

    final Engine engine = new Engine(START_PS);
    final Cluster cluster;
    final Places places;

    /** When each stream ended, in the order of their ending. */
    final List<Long> finishPs = new ArrayList<>();

    Bench(String topology) {
        this(topology, "4xHDR");
    }

    Bench(String topology, String rate) {
        this(ClusterOptions.of(TopologySpec.parse(topology)).withLinkRate(LinkRate.parse(rate)));
    }

    Bench(ClusterOptions options) {
        this(options, Engine.MICROSECOND);
    }

    Bench(ClusterOptions options, long copyHoldPs) {
        cluster = new Cluster(engine, options, copyHoldPs);
        places = new Places(cluster);
    }

    Host host(int number) {
        return cluster.hosts().get(number - 1);
    }

    Port port(String place) {
        return places.ports(place).getFirst();
    }

    Stream<Port> ports() {
        return cluster.nodes().stream().flatMap(node -> node.ports().stream());
    }

    long count(String place, PortCounter counter) {
        return port(place).counters().get(counter);
    }

    void stream(int from, int to, long bytes) throws VerbsException {
        new WriteStream(engine, host(from), host(to), bytes, intact -> {
                    assertTrue(intact);
                    finishPs.add(engine.nowPs() - START_PS);
                })
                .start();
    }

    /** One write of its own QP pair, run to its end and checked. */
    void write(int from, int to, int bytes, int sl) throws VerbsException {
        byte[] source = new byte[bytes];
        byte[] target = new byte[bytes];
        new SplittableRandom(bytes).nextBytes(source);
        var statuses = new ArrayList<Status>();
        var sender = new Endpoint(host(from), MemorySegment.ofArray(source), done -> statuses.add(done.status));
        var receiver = new Endpoint(host(to), MemorySegment.ofArray(target), _ -> {});
        sender.connectTo(receiver, sl);
        receiver.connectTo(sender, sl);
        sender.post(request -> {
            request.operation = Operation.WRITE;
            request.remoteKey = receiver.key();
            request.addEntry(0, bytes, sender.key());
        });
        engine.advance(Engine.MILLISECOND);
        assertEquals(List.of(SUCCESS), statuses, "node" + from + " to node" + to);
        assertArrayEquals(source, target);
        sender.close();
        receiver.close();
    }

    /** Lets all traffic end, and checks that nothing was lost, repeated or leaked. */
    void finish() {
        engine.advance(10 * Engine.SECOND);
        assertEquals(Engine.NEVER, engine.untilNextEventPs());
        Census census = Census.of(cluster);
        assertEquals(List.of(0, 0, 0), List.of(census.packetsInFlight(), census.queuePairs(), census.regions()));
        ports().forEach(port -> {
            assertEquals(0, port.creditsInUse());
            assertEquals(0, port.counters().get(PortCounter.XMIT_DISCARDS));
        });
        cluster.hosts()
                .forEach(host ->
                        assertEquals(0, host.adapter().endPort(1).counters().get(RC_RESENDS)));
    }
}
