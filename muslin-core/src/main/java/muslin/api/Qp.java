package muslin.api;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import muslin.engine.Cause;
import muslin.transport.Operation;
import muslin.transport.QpAttributes;
import muslin.transport.QpConfig;
import muslin.transport.QpState;
import muslin.transport.QpType;
import muslin.transport.QueuePair;
import muslin.transport.ReceiveRequest;
import muslin.transport.SendRequest;
import muslin.transport.Status;
import muslin.transport.VerbsException;
import muslin.transport.WorkRequest;
import muslin.wire.PortAddress;
import muslin.wire.Psn;
import muslin.wire.Route;

/**
 * A queue pair. Posting returns at once, and every request gives a {@link Completion} with the id that it was posted
 * with. A request's memory must be left alone until then. A mistake in a request shows in its completion, as on real
 * hardware; only a full queue throws a {@link MuslinException}.
 */
public final class Qp implements AutoCloseable {
    private final Device device;
    private final QpOptions options;
    private final WorkQueue<SendRequest> sends;
    private final WorkQueue<ReceiveRequest> receives;
    private final QueuePair qp;
    private final Object posting = new Object();
    private final AtomicBoolean rung = new AtomicBoolean();
    private final Runnable doorbell = this::answerDoorbell;
    private int psn;
    private volatile boolean ready;
    private volatile boolean closed;

    Qp(Device device, Cq sendCompletions, Cq receiveCompletions, QpOptions options) throws VerbsException {
        this.device = device;
        this.options = options;
        sends = new WorkQueue<>("send", options.depth);
        receives = new WorkQueue<>("receive", options.depth);
        qp = device.transport.createQp(new QpConfig(
                options.type,
                device.domain,
                new QpConfig.Capacity(options.depth, options.depth, 1, 1, 0),
                true,
                sends,
                sendCompletions.queue,
                receives,
                receiveCompletions.queue,
                _ -> {}));
        begin();
    }

    /** A new PSN keeps the packets of an earlier connection out of this one. */
    private void begin() throws VerbsException {
        psn = device.random.nextInt(Psn.MASK + 1);
        QpAttributes attributes = attributes();
        moveTo(QpState.INIT, attributes);
        if (options.type == QpType.UD) {
            makeReady(attributes);
        }
    }

    private QpAttributes attributes() {
        QpAttributes attributes = options.attributes();
        attributes.port = device.address.port();
        attributes.sendPsn = psn;
        return attributes;
    }

    private void makeReady(QpAttributes attributes) throws VerbsException {
        moveTo(QpState.READY_TO_RECEIVE, attributes);
        moveTo(QpState.READY_TO_SEND, attributes);
        ready = true;
    }

    private void moveTo(QpState state, QpAttributes attributes) throws VerbsException {
        attributes.state = state;
        qp.modify(attributes, qp.attributesNeededFor(state));
    }

    /** The QP's number. */
    public int number() {
        return qp.number();
    }

    /** What the peer connects or sends to. It changes with each {@link #reset}. */
    public QpAddress address() {
        checkOpen();
        return device.model.call(_ -> {
            PortAddress own = device.address;
            Route route = routeToSelf();
            Route.Global global = route.global();
            return global == null
                    ? new QpAddress(route.dlid(), own.prefix(0), own.guid(), number(), psn)
                    : new QpAddress(route.dlid(), global.prefix(), global.guid(), number(), psn);
        });
    }

    /** It shows what this kind of fabric finds a port by. */
    private Route routeToSelf() {
        return device.address.addressing().routeBetween(device.address, device.address, options.sl);
    }

    private Route routeTo(QpAddress peer) {
        Route own = routeToSelf();
        Route.Global global = own.global();
        return new Route(
                own.port(),
                peer.lid(),
                own.sl(),
                0,
                0,
                global == null
                        ? null
                        : new Route.Global(peer.gidHigh(), peer.gidLow(), global.sgidIndex(), 0, 0, global.hopLimit()));
    }

    /** Makes the QP ready to receive and to send. The peer must do the same with this QP's {@link #address}. */
    public void connect(QpAddress peer) {
        checkOpen();
        device.model.run(_ -> {
            if (qp.state() != QpState.INIT) {
                throw new IllegalStateException(
                        options.type == QpType.UD
                                ? "a datagram QP has no connection: use sendTo"
                                : "the QP is in " + qp.state() + ": reset it before it connects again");
            }
            QpAttributes attributes = attributes();
            attributes.route = routeTo(peer);
            attributes.peerQpn = peer.qpn();
            attributes.receivePsn = peer.psn();
            makeReady(attributes);
        });
    }

    /** Makes the QP as new, also after a failure. Outstanding requests are dropped, without completions. */
    public void reset() {
        checkOpen();
        device.model.run(_ -> {
            ready = false;
            moveTo(QpState.RESET, attributes());
            begin();
        });
    }

    /** Moves the QP to Error, so that outstanding and later requests complete with {@code WR_FLUSH_ERR}. */
    public void flush() {
        checkOpen();
        device.model.run(_ -> moveTo(QpState.ERROR, attributes()));
    }

    /** Whether a failure or {@link #flush} has stopped the QP from sending. Only {@link #reset} mends that. */
    public boolean hasFailed() {
        checkOpen();
        return device.model.call(_ -> qp.state() == QpState.ERROR || qp.state() == QpState.SEND_QUEUE_ERROR);
    }

    /** Posts room for one message. A datagram needs 40 bytes more, and lands after them. */
    public void receive(long id, Slice into) {
        checkOpen();
        Objects.requireNonNull(into);
        synchronized (posting) {
            receives.post(request -> fill(request, id, into));
        }
    }

    /** Sends a message into the peer's next receive. */
    public void send(long id, Slice from) {
        postConnected(id, Operation.SEND, from, _ -> {});
    }

    /** Sends a message, and a number that appears in the peer's completion. */
    public void send(long id, Slice from, int immediate) {
        postConnected(id, Operation.SEND_IMMEDIATE, from, request -> request.immediate = immediate);
    }

    /** Sends a datagram. */
    public void sendTo(long id, Slice from, QpAddress peer) {
        if (options.type != QpType.UD) {
            throw new IllegalStateException("only a datagram QP takes an address: use send");
        }
        Objects.requireNonNull(peer);
        post(id, Operation.SEND, from, request -> {
            request.remoteQpn = peer.qpn();
            request.remoteQkey = qp.attributes().qkey;
            try {
                request.route = device.transport.resolve(routeTo(peer));
            } catch (VerbsException refusal) {
                request.refuse(Status.LOC_QP_OP_ERR, Cause.of("%s", String.valueOf(refusal.getMessage())));
            }
        });
    }

    /** Writes all of the local slice to the start of the remote one. */
    public void write(long id, Slice from, Slice to) {
        postRemote(id, Operation.WRITE, from, to, _ -> {});
    }

    /** Writes, and then uses up one of the peer's receives to tell it a number. */
    public void write(long id, Slice from, Slice to, int immediate) {
        postRemote(id, Operation.WRITE_IMMEDIATE, from, to, request -> request.immediate = immediate);
    }

    /** Fills the local slice from the start of the remote one. */
    public void read(long id, Slice into, Slice from) {
        postRemote(id, Operation.READ, into, from, _ -> {});
    }

    /** Adds to the aligned eight bytes of {@code word}, and puts their old value into the eight of {@code old}. */
    public void fetchAdd(long id, Slice old, Slice word, long addend) {
        postRemote(id, Operation.FETCH_ADD, old, word, request -> request.compareOrAdd = addend);
    }

    /** Replaces the {@code word} if it holds the expected value, and puts its old value into {@code old}. */
    public void compareSwap(long id, Slice old, Slice word, long expected, long replacement) {
        postRemote(id, Operation.COMPARE_SWAP, old, word, request -> {
            request.compareOrAdd = expected;
            request.swap = replacement;
        });
    }

    private void postRemote(long id, Operation operation, Slice local, Slice remote, Consumer<SendRequest> details) {
        // The adapter knows only the region, and would let it run over into the neighbouring bytes.
        if (local.length() > remote.length()) {
            throw new IllegalArgumentException("the local slice has %d bytes, and the remote one only %d"
                    .formatted(local.length(), remote.length()));
        }
        postConnected(id, operation, local, request -> {
            request.remoteAddress = remote.address();
            request.remoteKey = remote.key();
            details.accept(request);
        });
    }

    private void postConnected(long id, Operation operation, Slice local, Consumer<SendRequest> details) {
        if (options.type == QpType.UD) {
            throw new IllegalStateException("a datagram QP has only sendTo");
        }
        post(id, operation, local, details);
    }

    private void post(long id, Operation operation, Slice local, Consumer<SendRequest> details) {
        checkOpen();
        // The request is filled in by the model's owner, which a null must not reach.
        Objects.requireNonNull(local);
        if (!ready) {
            throw new IllegalStateException("the QP is not connected");
        }
        synchronized (posting) {
            sends.post(request -> {
                request.operation = operation;
                fill(request, id, local);
                details.accept(request);
            });
        }
        if (!rung.get() && !rung.getAndSet(true)) {
            device.model.ring(doorbell);
        }
    }

    private static void fill(WorkRequest request, long id, Slice local) {
        request.id = id;
        request.addEntry(local.address(), local.length(), local.key());
    }

    private void answerDoorbell() {
        rung.set(false);
        qp.doorbell();
    }

    private void checkOpen() {
        device.model.checkOpen();
        if (closed) {
            throw new IllegalStateException("the QP is closed");
        }
    }

    void destroy() {
        closed = true;
        device.transport.destroy(qp);
    }

    /** Destroys the QP. Outstanding requests are dropped, without completions. */
    @Override
    public void close() {
        device.release(this);
    }
}
