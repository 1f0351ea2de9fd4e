package muslin.cluster;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.transport.Operation;
import muslin.transport.SendRequest;
import muslin.transport.Status;
import muslin.transport.VerbsException;
import muslin.transport.WorkRequest;

/** Built-in traffic: RDMA writes from one host to another, checked byte for byte at the end. */
public final class WriteStream {
    private static final int MESSAGE_BYTES = 64 * 1024;
    private static final int DEPTH = 16;

    private final MemorySegment source = Arena.ofAuto().allocate((long) DEPTH * MESSAGE_BYTES);
    private final MemorySegment target = Arena.ofAuto().allocate(source.byteSize());
    private final Endpoint sender;
    private final Endpoint receiver;
    private final Timer end;
    private final long messages;
    private final Consumer<SendRequest> nextWrite = this::fill;
    private long posted;
    private long fetched;
    private long completed;
    private boolean failed;

    /** Writes at least the given bytes, then tells whether all of it succeeded and arrived unchanged. */
    public WriteStream(Engine engine, Host from, Host to, long bytes, Consumer<Boolean> onEnd) throws VerbsException {
        messages = Math.max(DEPTH, Math.ceilDiv(bytes, MESSAGE_BYTES));
        byte[] noise = new byte[DEPTH * MESSAGE_BYTES];
        new SplittableRandom(bytes).nextBytes(noise);
        source.copyFrom(MemorySegment.ofArray(noise));
        sender = new Endpoint(from, source, this::complete);
        receiver = new Endpoint(to, target, _ -> {});
        sender.connectTo(receiver, 0);
        receiver.connectTo(sender, 0);
        end = new Timer(engine, () -> onEnd.accept(finish()));
    }

    public void start() {
        while (posted < messages && sender.post(nextWrite)) {
            posted++;
        }
    }

    private void fill(SendRequest request) {
        long offset = fetched++ % DEPTH * MESSAGE_BYTES;
        request.operation = Operation.WRITE;
        request.remoteAddress = offset;
        request.remoteKey = receiver.key();
        request.addEntry(offset, MESSAGE_BYTES, sender.key());
    }

    private void complete(WorkRequest request) {
        failed |= request.status != Status.SUCCESS;
        if (failed || ++completed == messages) {
            end.start(0);
        } else {
            start();
        }
    }

    private boolean finish() {
        sender.close();
        receiver.close();
        end.cancel();
        return !failed && source.mismatch(target) < 0;
    }
}
