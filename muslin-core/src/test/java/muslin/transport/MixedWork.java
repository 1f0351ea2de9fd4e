package muslin.transport;

import static muslin.transport.Status.SUCCESS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import muslin.wire.Mtu;
import muslin.wire.Opcode;
import muslin.wire.Psn;

/**
 * Random RC work in both directions, and what must come of it. Each request has memory of its own at both ends, except
 * where a rule of ordering makes the result of sharing certain.
 */
final class MixedWork {
    static final int MEMORY_BYTES = 512 * 1024;

    private record Piece(int address, int length) {}

    private record Posting(Consumer<SendRequest> request, Runnable check) {}

    private static final class Side {
        final Tenant tenant;
        final MemoryRegion bindable;
        final MemoryWindow window;
        final byte[] original;
        final byte[] expected;
        int freeAt = Long.BYTES;

        /** The value that the peer's atomics leave in the word at address 0. */
        long counter;

        final ArrayDeque<Consumer<SendRequest>> toPost = new ArrayDeque<>();
        final ArrayDeque<Consumer<ReceiveRequest>> toReceive = new ArrayDeque<>();
        final List<Runnable> sendChecks = new ArrayList<>();
        final List<Runnable> receiveChecks = new ArrayList<>();
        final List<Tenant.Done> sends = new ArrayList<>();
        final List<Tenant.Done> receives = new ArrayList<>();

        Side(Tenant tenant, SplittableRandom random) {
            this.tenant = tenant;
            bindable = tenant.register(0, 1, Access.BIND);
            window = tenant.allocateWindow(MemoryWindow.Type.TWO);
            random.nextBytes(tenant.memory.bytes);
            original = tenant.memory.bytes.clone();
            expected = original.clone();
            counter = tenant.memory.word(0);
        }

        boolean isComplete() {
            return tenant.sent.size() >= sends.size() && tenant.received.size() >= receives.size();
        }
    }

    /** Runs at each completion of a send request. */
    Runnable onProgress = () -> {};

    private final SplittableRandom random;
    private final List<Side> sides;
    private final int mtuCode;
    private final boolean mayFail;

    /** If the connection may fail, it must do so as verbs promise. */
    MixedWork(SplittableRandom random, Tenant one, Tenant other, boolean mayFail) {
        this.random = random;
        this.mayFail = mayFail;
        mtuCode = random.nextInt(1, Mtu.MAX_CODE + 1);
        sides = List.of(new Side(one, random), new Side(other, random));
        sides.forEach(side -> side.tenant.onCompletion = done -> check(side, done));
    }

    private void check(Side side, WorkRequest done) {
        if (done instanceof SendRequest) {
            onProgress.run();
        }
        if (done.status == SUCCESS) {
            (done instanceof SendRequest ? side.sendChecks : side.receiveChecks)
                    .get((int) done.id)
                    .run();
        } else {
            assertTrue(
                    mayFail && (done.status == Status.RETRY_EXC_ERR || done.status == Status.WR_FLUSH_ERR),
                    () -> "request " + done.id + " ended with " + done.status + ": " + done.failure());
        }
    }

    /** The paths of the first side and of the second. */
    void connect(List<QpAttributes> paths) {
        int[] psns = {Psn.add(0, -random.nextInt(100)), random.nextInt(Psn.MASK)};
        for (int i = 0; i < 2; i++) {
            QpAttributes path = paths.get(i);
            path.mtuCode = mtuCode;
            path.sendPsn = psns[i];
            path.receivePsn = psns[1 - i];
            path.maxReads = random.nextBoolean() ? Limits.READS_IN_FLIGHT : random.nextInt(1, 4);
            sides.get(i).tenant.bringTo(QpState.READY_TO_SEND, path);
        }
    }

    /** Plans fewer if the memory runs short. */
    void plan(int requests) {
        for (int left = requests; left > 0 && sides.stream().allMatch(side -> side.freeAt < MEMORY_BYTES / 2); left--) {
            int from = random.nextInt(4) > 0 ? 0 : 1;
            plan(sides.get(from), sides.get(1 - from));
        }
    }

    /** Receives are posted the more slowly, so that some sends find none. False once everything has been posted. */
    boolean postSome() {
        boolean more = false;
        for (Side side : sides) {
            while (!side.toPost.isEmpty() && random.nextInt(3) > 0) {
                side.tenant.post(side.toPost.remove());
            }
            while (!side.toReceive.isEmpty() && random.nextInt(8) == 0) {
                side.tenant.postReceive(side.toReceive.remove());
            }
            more |= !side.toPost.isEmpty() || !side.toReceive.isEmpty();
        }
        return more;
    }

    boolean isComplete() {
        return sides.stream().allMatch(Side::isComplete);
    }

    boolean hasFailed() {
        return sides.stream().anyMatch(side -> side.tenant.qp.state() == QpState.ERROR);
    }

    /** If one side has failed, the other must have been flushed too. */
    void checkOutcome() {
        assertTrue(mayFail || !hasFailed(), "the connection failed");
        for (Side side : sides) {
            checkCompletions(side.sends, side.tenant.sent);
            checkCompletions(side.receives, side.tenant.received);
            byte[] memory = side.tenant.memory.bytes;
            if (hasFailed()) {
                for (int at = Long.BYTES; at < memory.length; at++) {
                    if (memory[at] != side.expected[at] && memory[at] != side.original[at]) {
                        fail("a wrong byte at " + at);
                    }
                }
            } else {
                assertArrayEquals(side.expected, memory);
            }
        }
    }

    /** Each request completes once, in order, and none succeeds after one has failed. */
    private void checkCompletions(List<Tenant.Done> planned, List<Tenant.Done> seen) {
        int good = hasFailed()
                ? (int) seen.stream().filter(done -> done.status() == SUCCESS).count()
                : seen.size();
        assertEquals(
                planned.stream().map(Tenant.Done::id).toList(),
                seen.stream().map(Tenant.Done::id).toList());
        assertEquals(planned.subList(0, good), seen.subList(0, good));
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
                () -> assertArrayEquals(collect(to.expected, target), collect(to.tenant.memory.bytes, target));
        int immediate = random.nextInt();
        if (operation.consumesReceive()) {
            int id = to.receiveChecks.size();
            to.receiveChecks.add(landed);
            to.receives.add(new Tenant.Done(id, SUCCESS, message.length, operation.immediate ? immediate : null));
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
        Runnable landed = () -> assertArrayEquals(message, collect(from.tenant.memory.bytes, target));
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
        Runnable landed = () -> assertEquals(original, from.tenant.memory.word(result.address));
        enqueue(from, to, operation, Long.BYTES, new Posting(fill, landed));
    }

    private void enqueue(Side from, Side to, Operation operation, int length, Posting posting) {
        int id = from.sendChecks.size();
        boolean fenced = random.nextInt(10) == 0;
        from.sendChecks.add(posting.check);
        from.sends.add(new Tenant.Done(id, SUCCESS, length, null));
        from.toPost.add(request -> {
            request.id = id;
            request.operation = operation;
            request.signalled = true;
            request.fenced = fenced;
            request.remoteKey = to.tenant.region.key();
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
        pieces.forEach(piece -> request.addEntry(piece.address, piece.length, side.tenant.region.key()));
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
}
