package muslin.transport;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import muslin.wire.Route;

/** One QP on any adapter, with all of its memory in one region. */
class Tenant {
    /** A completion, copied. */
    record Done(long id, Status status, int length, Integer immediate) {}

    static final int DEPTH = 256;

    final Transport transport;
    final WatchedMemory memory;
    final ProtectionDomain domain;
    final MemoryRegion region;
    final QueuePair qp;

    /** Holds the posted receives, if the QP was made to share them. */
    final SharedReceiveQueue srq;

    final CompletionQueue completions;
    final List<Done> sent = new ArrayList<>();
    final List<Done> received = new ArrayList<>();
    final List<AsyncEvent> events = new ArrayList<>();
    Consumer<WorkRequest> onCompletion = _ -> {};
    int completionRoom = Integer.MAX_VALUE;
    int notifications;
    int overruns;

    private final PostedRequests<SendRequest> sends = new PostedRequests<>(DEPTH);
    private final PostedRequests<ReceiveRequest> receives = new PostedRequests<>(DEPTH);

    Tenant(Transport transport, QpType type, int memoryBytes, boolean sharesReceives) {
        this.transport = transport;
        memory = new WatchedMemory(memoryBytes);
        domain = new ProtectionDomain();
        completions = new CompletionQueue(new Sink());
        region = register(0, memoryBytes, Access.ALL);
        srq = new SharedReceiveQueue(domain, receives, events::add);
        qp = createQp(type, sends, sharesReceives ? srq : receives);
    }

    /** A further QP like the first. It has no requests of its own, so its only receives are shared ones. */
    QueuePair addQp(QpAttributes attributes) {
        QueuePair added = createQp(qp.config().type(), new PostedRequests<>(0), srq);
        bringTo(added, QpState.READY_TO_SEND, attributes);
        return added;
    }

    private QueuePair createQp(
            QpType type, RequestRing<SendRequest> sendRing, RequestRing<ReceiveRequest> receiveRing) {
        var capacity = new QpConfig.Capacity(DEPTH, DEPTH, Limits.SCATTER_ENTRIES, Limits.SCATTER_ENTRIES, 1024);
        try {
            return transport.createQp(new QpConfig(
                    type, domain, capacity, false, sendRing, completions, receiveRing, completions, events::add));
        } catch (VerbsException e) {
            throw new AssertionError(e);
        }
    }

    MemoryRegion register(long address, long length, int rights) {
        try {
            return transport.keys().register(domain, memory, address, address, length, rights);
        } catch (VerbsException e) {
            throw new AssertionError(e);
        }
    }

    MemoryWindow allocateWindow(MemoryWindow.Type type) {
        try {
            return transport.keys().allocateWindow(domain, type);
        } catch (VerbsException e) {
            throw new AssertionError(e);
        }
    }

    static QpAttributes pathTo(int lid, int qpn) {
        var attributes = new QpAttributes();
        attributes.access = Access.ALL;
        attributes.route = Route.local(1, lid, 0);
        attributes.peerQpn = qpn;
        attributes.mtuCode = 1;
        attributes.maxReads = Limits.READS_IN_FLIGHT;
        attributes.maxPeerReads = Limits.READS_IN_FLIGHT;
        attributes.minRnrTimer = 1;
        attributes.timeout = 4;
        attributes.retryCount = 7;
        attributes.rnrRetry = 7;
        return attributes;
    }

    void bringTo(QpState goal, QpAttributes attributes) {
        bringTo(qp, goal, attributes);
    }

    private static void bringTo(QueuePair qp, QpState goal, QpAttributes attributes) {
        while (qp.state() != goal) {
            attributes.state = QpState.values()[qp.state().ordinal() + 1];
            try {
                qp.modify(attributes, qp.attributesNeededFor(attributes.state));
            } catch (VerbsException e) {
                throw new AssertionError(e);
            }
        }
    }

    void post(Consumer<SendRequest> request) {
        assertTrue(sends.post(request), "the send queue is full");
        qp.doorbell();
    }

    void postReceive(Consumer<ReceiveRequest> request) {
        assertTrue(receives.post(request), "the receive queue is full");
    }

    private final class Sink implements CompletionQueue.Sink {
        @Override
        public boolean add(WorkRequest request) {
            if (completionRoom == 0) {
                return false;
            }
            completionRoom--;
            Integer immediate = request instanceof ReceiveRequest r && r.hasImmediate ? r.immediate : null;
            (request instanceof SendRequest ? sent : received)
                    .add(new Done(request.id, request.status, request.length, immediate));
            onCompletion.accept(request);
            return true;
        }

        @Override
        public void notifyOwner() {
            notifications++;
        }

        @Override
        public void overrun() {
            overruns++;
        }
    }
}
