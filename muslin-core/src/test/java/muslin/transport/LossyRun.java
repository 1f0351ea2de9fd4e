package muslin.transport;

import static muslin.transport.Status.SUCCESS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import muslin.engine.Counters;
import muslin.engine.Engine;
import muslin.wire.Mtu;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.Psn;

/**
 * Random RC work in both directions over a channel that loses, duplicates and reorders. Each request has memory of its
 * own at both ends, except where a rule of ordering makes the result of sharing certain.
 */
final class LossyRun {
    private static final int MEMORY_BYTES = 512 * 1024;
    private static final long STEP_PS = Engine.MICROSECOND;
    private static final int MAX_STEPS = 2_000_000;

    /** Retries are finite, so the channel turns perfect after this many faults without a completion. */
    private static final int FAULTS_IN_A_ROW = 6;

    private record Piece(int address, int length) {}

    private record Posting(Consumer<SendRequest> request, Runnable check) {}

    private static final class Side {
        Station station;
        MemoryRegion bindable;
        MemoryWindow window;
        byte[] expected;
        int freeAt = Long.BYTES;

        /** The value that the peer's atomics leave in the word at address 0. */
        long counter;

        final ArrayDeque<Consumer<SendRequest>> toPost = new ArrayDeque<>();
        final ArrayDeque<Consumer<ReceiveRequest>> toReceive = new ArrayDeque<>();
        final List<Runnable> sendChecks = new ArrayList<>();
        final List<Runnable> receiveChecks = new ArrayList<>();
        final List<Station.Done> sends = new ArrayList<>();
        final List<Station.Done> receives = new ArrayList<>();
        final List<Packet> incoming = new ArrayList<>();
    }

    private final SplittableRandom random;
    private final Engine engine;
    private final PacketPool packets = new PacketPool();
    private final Dma dma;
    private final Side one = new Side();
    private final Side other = new Side();
    private final int mtuCode;
    private final double faultRate;
    private int faultsLeft = FAULTS_IN_A_ROW;

    LossyRun(long seed) {
        random = new SplittableRandom(seed);
        engine = new Engine(random.nextBoolean() ? 0 : Long.MAX_VALUE - 50 * STEP_PS);
        dma = new Dma(engine, random.nextInt(3) * random.nextLong(20 * STEP_PS));
        mtuCode = random.nextInt(1, Mtu.MAX_CODE + 1);
        faultRate = random.nextDouble(0.3);
        build(one, 2);
        build(other, 4);
        // A third of the runs have a send window, which also cuts long reads into parts.
        if (seed % 3 == 2) {
            one.station.transport.expectRealPeers(24);
            other.station.transport.expectRealPeers(1);
        }
        int onePsn = Psn.add(0, -random.nextInt(100));
        int otherPsn = random.nextInt(Psn.MASK);
        connect(one, other, onePsn, otherPsn);
        connect(other, one, otherPsn, onePsn);
        for (int left = random.nextInt(1, 60);
                left > 0 && Math.max(one.freeAt, other.freeAt) < MEMORY_BYTES / 2;
                left--) {
            boolean forth = random.nextInt(4) > 0;
            plan(forth ? one : other, forth ? other : one);
        }
    }

    private void build(Side side, int lid) {
        side.station = new Station(engine, packets, dma, QpType.RC, lid, MEMORY_BYTES);
        side.bindable = side.station.register(0, 1, Access.BIND);
        side.window = side.station.allocateWindow(MemoryWindow.Type.TWO);
        random.nextBytes(side.station.memory.bytes);
        side.expected = side.station.memory.bytes.clone();
        side.counter = side.station.memory.word(0);
        side.station.onCompletion = done -> {
            faultsLeft = done instanceof SendRequest ? FAULTS_IN_A_ROW : faultsLeft;
            assertEquals(SUCCESS, done.status, "request " + done.id);
            (done instanceof SendRequest ? side.sendChecks : side.receiveChecks)
                    .get((int) done.id)
                    .run();
        };
    }

    private void connect(Side side, Side peer, int sendPsn, int receivePsn) {
        QpAttributes attributes = Station.pathTo(peer.station.port.address().lid(), peer.station.qp.number());
        attributes.mtuCode = mtuCode;
        attributes.timeout = 8;
        attributes.sendPsn = sendPsn;
        attributes.receivePsn = receivePsn;
        attributes.maxReads = random.nextBoolean() ? Limits.READS_IN_FLIGHT : random.nextInt(1, 4);
        side.station.bringTo(QpState.READY_TO_SEND, attributes);
    }

    private void plan(Side from, Side to) {
        int mtu = Mtu.bytes(mtuCode);
        int length = switch (random.nextInt(8)) {
            case 0 -> 0;
            case 1, 2 -> random.nextInt(1, 65);
            case 3, 4 -> random.nextInt(1, 4) * mtu + random.nextInt(-1, 2);
            case 5 -> random.nextInt(Math.min(40 * mtu, MEMORY_BYTES / 8));
            default -> random.nextInt(4 * mtu);
        };
        Operation operation = Operation.values()[random.nextInt(Operation.FETCH_ADD.ordinal() + 1)];
        if (random.nextInt(8) == 0) {
            planWindowChange(from, to);
        }
        switch (operation.kind) {
            case ATOMIC -> planAtomic(from, to, operation);
            case READ -> planRead(from, to, length, allocate(to, length));
            default -> {
                List<Piece> target = planDelivery(from, to, operation, scatter(from, length), false);
                if (operation == Operation.WRITE && random.nextBoolean()) {
                    planRead(from, to, length, target.getFirst());
                }
            }
        }
    }

    private List<Piece> planDelivery(Side from, Side to, Operation operation, List<Piece> source, boolean fenced) {
        byte[] message = collect(from.expected, source);
        boolean writes = operation.kind == Opcode.Kind.WRITE;
        List<Piece> target =
                writes ? List.of(allocate(to, message.length)) : scatter(to, message.length + random.nextInt(9));
        spread(message, to.expected, target);
        Runnable landed =
                () -> assertArrayEquals(collect(to.expected, target), collect(to.station.memory.bytes, target));
        int immediate = random.nextInt();
        if (operation.consumesReceive()) {
            int id = to.receiveChecks.size();
            to.receiveChecks.add(landed);
            to.receives.add(new Station.Done(id, SUCCESS, message.length, operation.immediate ? immediate : null));
            to.toReceive.add(request -> {
                request.id = id;
                addEntries(request, to, writes ? List.of() : target);
            });
        }
        boolean inline = !fenced && message.length <= 1024 && random.nextBoolean();
        Consumer<SendRequest> fill = request -> {
            request.fenced |= fenced;
            request.immediate = immediate;
            request.remoteAddress = target.getFirst().address;
            if (inline) {
                System.arraycopy(message, 0, request.inline(message.length), 0, message.length);
            } else {
                addEntries(request, from, source);
            }
        };
        enqueue(from, to, operation, message.length, new Posting(fill, landed));
        return target;
    }

    private void planRead(Side from, Side to, int length, Piece source) {
        List<Piece> target = scatter(from, length);
        byte[] message = collect(to.expected, List.of(source));
        spread(message, from.expected, target);
        Consumer<SendRequest> fill = request -> {
            request.remoteAddress = source.address;
            addEntries(request, from, target);
        };
        Runnable landed = () -> assertArrayEquals(message, collect(from.station.memory.bytes, target));
        enqueue(from, to, Operation.READ, length, new Posting(fill, landed));
        if (random.nextInt(4) == 0) {
            planDelivery(from, to, Operation.SEND, target, true);
        }
    }

    /** A bind out of turn, or one carried out twice, would find the window already open and fail. */
    private void planWindowChange(Side from, Side to) {
        int key = from.window.key();
        var binding = new SendRequest.Binding(key, key, from.bindable.key(), 0, 1, Access.REMOTE_READ);
        enqueue(from, to, Operation.BIND_WINDOW, 0, new Posting(request -> request.binding = binding, () -> {}));
        enqueue(from, to, Operation.LOCAL_INVALIDATE, 0, new Posting(request -> request.immediate = key, () -> {}));
    }

    /** All atomics share one word, so one that acted twice would spoil every later result. */
    private void planAtomic(Side from, Side to, Operation operation) {
        long original = to.counter;
        long operand = random.nextLong();
        boolean adds = operation == Operation.FETCH_ADD;
        long compare = random.nextBoolean() ? original : ~original;
        to.counter = adds ? original + operand : compare == original ? operand : original;
        Piece result = allocate(from, Long.BYTES);
        ByteBuffer.wrap(to.expected).order(ByteOrder.nativeOrder()).putLong(0, to.counter);
        ByteBuffer.wrap(from.expected).order(ByteOrder.nativeOrder()).putLong(result.address, original);
        Consumer<SendRequest> fill = request -> {
            request.remoteAddress = 0;
            request.compareOrAdd = adds ? operand : compare;
            request.swap = operand;
            addEntries(request, from, List.of(result));
        };
        Runnable landed = () -> assertEquals(original, from.station.memory.word(result.address));
        enqueue(from, to, operation, Long.BYTES, new Posting(fill, landed));
    }

    private void enqueue(Side from, Side to, Operation operation, int length, Posting posting) {
        int id = from.sendChecks.size();
        boolean fenced = random.nextInt(10) == 0;
        from.sendChecks.add(posting.check);
        from.sends.add(new Station.Done(id, SUCCESS, length, null));
        from.toPost.add(request -> {
            request.id = id;
            request.operation = operation;
            request.signalled = true;
            request.fenced = fenced;
            request.remoteKey = to.station.region.key();
            posting.request.accept(request);
        });
    }

    private Piece allocate(Side side, int length) {
        var piece = new Piece(side.freeAt + random.nextInt(3), length);
        side.freeAt = piece.address + length;
        return piece;
    }

    private List<Piece> scatter(Side side, int length) {
        var pieces = new ArrayList<Piece>();
        int left = length;
        for (int count = random.nextInt(8) == 0 ? Limits.SCATTER_ENTRIES : random.nextInt(1, 4); count > 0; count--) {
            pieces.add(allocate(side, count == 1 ? left : random.nextInt(Math.min(left, 2 * left / count) + 1)));
            left -= pieces.getLast().length;
        }
        return random.nextBoolean() ? pieces : pieces.reversed();
    }

    private static void addEntries(WorkRequest request, Side side, List<Piece> pieces) {
        pieces.forEach(piece -> request.addEntry(piece.address, piece.length, side.station.region.key()));
    }

    private static byte[] collect(byte[] memory, List<Piece> pieces) {
        var bytes = ByteBuffer.allocate(pieces.stream().mapToInt(Piece::length).sum());
        pieces.forEach(piece -> bytes.put(memory, piece.address, piece.length));
        return bytes.array();
    }

    private static void spread(byte[] message, byte[] memory, List<Piece> pieces) {
        var bytes = ByteBuffer.wrap(message);
        pieces.forEach(piece -> bytes.get(memory, piece.address, Math.min(piece.length, bytes.remaining())));
    }

    void runAndCheck() {
        for (int quiet = 0, idle = 0, steps = 0; quiet < 20; steps++) {
            assertTrue(steps < MAX_STEPS, "the work never ends");
            boolean forth = step(one, other);
            boolean busy = step(other, one) || forth;
            quiet = busy || !isComplete(one) || !isComplete(other) ? 0 : quiet + 1;
            idle = busy ? 0 : idle + 1;
            // The time-outs for real peers are long.
            engine.advance(busy ? STEP_PS : idle < 200 ? 20 * STEP_PS : 1000 * STEP_PS);
        }
        for (Side side : List.of(one, other)) {
            assertEquals(side.sends, side.station.sent);
            assertEquals(side.receives, side.station.received);
            assertArrayEquals(side.expected, side.station.memory.bytes);
            assertEquals(QpState.READY_TO_SEND, side.station.qp.state());
        }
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

    private static boolean isComplete(Side side) {
        return side.station.sent.size() >= side.sends.size() && side.station.received.size() >= side.receives.size();
    }

    /** Returns whether any packet is on its way to the peer. */
    private boolean step(Side side, Side peer) {
        Station station = side.station;
        while (!side.toPost.isEmpty() && random.nextInt(3) > 0) {
            station.post(side.toPost.remove());
        }
        while (!side.toReceive.isEmpty() && random.nextInt(8) == 0) {
            station.postReceive(side.toReceive.remove());
        }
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
