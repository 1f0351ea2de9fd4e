package muslin.cluster;

import static muslin.transport.Status.SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import muslin.engine.Engine;
import muslin.fabric.PortCounter;
import muslin.fabric.Switch;
import muslin.transport.Access;
import muslin.transport.CompletionQueue;
import muslin.transport.MemoryRegion;
import muslin.transport.MulticastGroups;
import muslin.transport.PostedRequests;
import muslin.transport.ProtectionDomain;
import muslin.transport.QpAttributes;
import muslin.transport.QpConfig;
import muslin.transport.QpState;
import muslin.transport.QpType;
import muslin.transport.QueuePair;
import muslin.transport.ReceiveRequest;
import muslin.transport.SegmentMemory;
import muslin.transport.SendRequest;
import muslin.transport.Transport;
import muslin.transport.VerbsException;
import muslin.transport.WorkRequest;
import muslin.wire.Grh;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Datagrams to groups, to each of a port's LIDs and in a wrong partition, on a tree of four leaves and two spines. */
class AddressingTest {
    private static final MulticastGroups.Group GROUP = new MulticastGroups.Group(0xFF12L << 48, 1, 0xC005);
    private static final int BYTES = 2048;

    /** Enough to use up a lane's credits several times over. */
    private static final int BURST = 100;

    private final Bench bench = new Bench("fat-tree:radix=4,levels=2,lmc=1");
    private final List<Socket> sockets = new ArrayList<>();

    @AfterEach
    void nothingIsLeft() {
        sockets.forEach(Socket::close);
        bench.finish();
    }

    @Test
    void multicastReachesEveryMemberOnceAndNobodyElse() throws VerbsException {
        for (int host = 1; host <= 8; host++) {
            Socket socket = new Socket(host);
            socket.transport.groups().attach(socket.qp, GROUP);
        }
        // Hosts 1, 2, 3 and 8, by way of the first spine.
        forward("switch1", 1, 2, 3);
        forward("switch2", 1, 3);
        forward("switch4", 2, 3);
        forward("switch5", 1, 2, 4);
        for (int i = 0; i < BURST / 2; i++) {
            sockets.getFirst().sendToGroup();
            sockets.getLast().sendToGroup();
        }
        bench.engine.advance(Engine.MILLISECOND);
        assertEquals(
                List.of(BURST, BURST, BURST, 0, 0, 0, 0, BURST),
                sockets.stream().map(socket -> socket.arrivals.size()).toList());
        assertEquals(BURST / 2, bench.count("node1", PortCounter.RCV_PACKETS), "its own never come back by the link");
    }

    @Test
    void groupWithoutATableEntryIsARelayError() throws VerbsException {
        new Socket(1).sendToGroup();
        bench.engine.advance(Engine.MILLISECOND);
        assertEquals(1, bench.count("switch1:1", PortCounter.RCV_SWITCH_RELAY_ERRORS));
    }

    @Test
    void eachLidOfAPortHasAPathOfItsOwn() throws VerbsException {
        Socket from = new Socket(1);
        Socket to = new Socket(8);
        from.send(new Route(1, to.address.lid(), 0, 1, 0, null), to.qp.number());
        bench.engine.advance(Engine.MILLISECOND);
        from.send(new Route(1, to.address.lid() + 1, 0, 0, 0, null), to.qp.number());
        bench.engine.advance(Engine.MILLISECOND);
        assertEquals(List.of(new Arrival(from.address.lid() + 1, 0), new Arrival(from.address.lid(), 1)), to.arrivals);
        assertEquals(1, bench.count("switch5:1", PortCounter.RCV_PACKETS));
        assertEquals(1, bench.count("switch6:1", PortCounter.RCV_PACKETS));
    }

    @Test
    void managerRepressesTheTrapForAWrongPkey() throws VerbsException {
        Socket from = new Socket(1);
        Socket to = new Socket(8);
        var change = new QpAttributes();
        change.pkeyIndex = 1;
        for (QpState state : List.of(QpState.SEND_QUEUE_DRAINED, QpState.SEND_QUEUE_DRAINED, QpState.READY_TO_SEND)) {
            change.state = state;
            from.qp.modify(change, QpAttributes.STATE | (state == from.qp.state() ? QpAttributes.PKEY_INDEX : 0));
        }
        for (int traps = 1; traps <= 2; traps++) {
            from.send(Route.local(1, to.address.lid(), 0), to.qp.number());
            bench.engine.advance(10 * Engine.SECOND);
            assertEquals(traps, to.address.pkeyViolations());
            assertEquals(traps, bench.count("node8", PortCounter.XMIT_PACKETS));
        }
        assertEquals(List.of(), to.arrivals);
    }

    private void forward(String name, int... ports) {
        var members = new BitSet();
        Arrays.stream(ports).forEach(members::set);
        assertTrue(((Switch) bench.places.node(name)).setMulticastPorts(GROUP.lid(), members));
    }

    private record Arrival(int sourceLid, int pathBits) {}

    /** A UD queue pair that sends the first half of its memory, and checks what arrives in the second. */
    private final class Socket {
        final Transport transport;
        final PortAddress address;
        final QueuePair qp;
        final List<Arrival> arrivals = new ArrayList<>();

        private final PostedRequests<SendRequest> sends = new PostedRequests<>(BURST);
        private final byte[] memory = new byte[2 * BYTES + Grh.BYTES];
        private final MemoryRegion region;

        Socket(int host) throws VerbsException {
            transport = bench.host(host).adapter().transport();
            address = bench.host(host).ports().getFirst().address();
            Arrays.fill(memory, 0, BYTES, (byte) 7);
            var domain = new ProtectionDomain();
            var segment = new SegmentMemory(MemorySegment.ofArray(memory));
            region = transport.keys().register(domain, segment, 0, 0, memory.length, Access.ALL);
            var receives = new PostedRequests<ReceiveRequest>(2 * BURST);
            for (int i = 0; i < 2 * BURST; i++) {
                receives.post(request -> request.addEntry(BYTES, Grh.BYTES + BYTES, region.key()));
            }
            var completions = new CompletionQueue(this::check);
            var capacity = new QpConfig.Capacity(BURST, 2 * BURST, 1, 1, 0);
            qp = transport.createQp(new QpConfig(
                    QpType.UD, domain, capacity, false, sends, completions, receives, completions, _ -> {}));
            var attributes = new QpAttributes();
            for (QpState state : List.of(QpState.INIT, QpState.READY_TO_RECEIVE, QpState.READY_TO_SEND)) {
                attributes.state = state;
                qp.modify(attributes, qp.attributesNeededFor(state));
            }
            sockets.add(this);
        }

        private boolean check(WorkRequest done) {
            assertEquals(SUCCESS, done.status);
            assertTrue(Arrays.equals(memory, 0, BYTES, memory, BYTES + Grh.BYTES, memory.length));
            return arrivals.add(new Arrival(((ReceiveRequest) done).sourceLid, ((ReceiveRequest) done).pathBits));
        }

        void sendToGroup() {
            var global = new Route.Global(GROUP.prefix(), GROUP.suffix(), 0, 0, 0, 1);
            send(new Route(1, GROUP.lid(), 0, 0, 0, global), MulticastGroups.QPN);
        }

        void send(Route route, int qpn) {
            sends.post(request -> {
                request.route = route;
                request.remoteQpn = qpn;
                request.addEntry(0, BYTES, region.key());
            });
            qp.doorbell();
        }

        void close() {
            transport.destroy(qp);
            transport.keys().deregister(region);
        }
    }
}
