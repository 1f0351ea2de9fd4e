package muslin.transport;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import muslin.wire.Grh;
import muslin.wire.Mtu;
import muslin.wire.Route;

/** Sends over UC or UD. Any may be lost, but what arrives is a whole message, though its buffer is reused at once. */
final class UnreliableWork {
    private static final int MESSAGES = 24;
    private static final int SLOT_BYTES = 10_000;
    private static final int QKEY = 0x1234;

    /** With room for duplicates. */
    private static final int RECEIVES = 2 * MESSAGES;

    static final int MEMORY_BYTES = RECEIVES * SLOT_BYTES;

    private final SplittableRandom random;
    private final Tenant sender;
    private final Tenant receiver;
    private final QpAttributes path;
    private final boolean datagrams;
    private final List<byte[]> messages = new ArrayList<>();

    /** The paths of the sender and of the receiver. */
    UnreliableWork(SplittableRandom random, Tenant sender, Tenant receiver, List<QpAttributes> paths) {
        this.random = random;
        this.sender = sender;
        this.receiver = receiver;
        path = paths.getFirst();
        datagrams = sender.qp.config().type() == QpType.UD;
        for (QpAttributes each : paths) {
            each.qkey = QKEY;
            each.mtuCode = Mtu.codeOf(1024);
        }
        sender.bringTo(QpState.READY_TO_SEND, path);
        receiver.bringTo(QpState.READY_TO_SEND, paths.getLast());
        sender.onCompletion = done -> Arrays.fill(sender.memory.bytes, slot(done.id), slot(done.id + 1), (byte) 0);
        for (int i = 0; i < RECEIVES; i++) {
            int id = i;
            receiver.postReceive(request -> {
                request.id = id;
                request.addEntry(slot(id), SLOT_BYTES, receiver.region.key());
            });
        }
    }

    private static int slot(long id) {
        return (int) id * SLOT_BYTES;
    }

    /** False once everything has been posted. */
    boolean postSome() {
        while (messages.size() < MESSAGES && random.nextBoolean()) {
            int id = messages.size();
            byte[] message = new byte[random.nextInt(datagrams ? Mtu.MAX_BYTES : SLOT_BYTES)];
            random.nextBytes(message);
            messages.add(message);
            System.arraycopy(message, 0, sender.memory.bytes, slot(id), message.length);
            Route route = resolvedRoute();
            sender.post(request -> {
                request.id = id;
                request.operation = Operation.SEND_IMMEDIATE;
                request.immediate = id;
                request.signalled = true;
                request.addEntry(slot(id), message.length, sender.region.key());
                request.route = route;
                request.remoteQpn = path.peerQpn;
                request.remoteQkey = QKEY;
            });
        }
        return messages.size() < MESSAGES;
    }

    private Route resolvedRoute() {
        return assertDoesNotThrow(() -> sender.transport.resolve(path.route));
    }

    void checkOutcome(boolean lossless) {
        List<Long> all = LongStream.range(0, MESSAGES).boxed().toList();
        assertEquals(all, sender.sent.stream().map(Tenant.Done::id).toList());
        int header = datagrams ? Grh.BYTES : 0;
        var arrived = new ArrayList<Long>();
        for (Tenant.Done done : receiver.received) {
            if (done.status() != Status.WR_FLUSH_ERR) {
                assertEquals(new Tenant.Done(arrived.size(), Status.SUCCESS, done.length(), done.immediate()), done);
                assertArrayEquals(
                        messages.get(done.immediate()),
                        receiver.memory.slice(slot(done.id()) + header, done.length() - header));
                arrived.add((long) done.immediate());
            }
        }
        if (lossless) {
            assertEquals(all, arrived);
        }
    }
}
