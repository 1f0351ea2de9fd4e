package muslin.transport;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import muslin.wire.Aeth;
import org.jspecify.annotations.Nullable;

/** Hands a QP's posted receives to arriving messages, and reports them. */
final class ReceiveQueue {
    private final QueuePair qp;
    private final RequestRing<ReceiveRequest> ring;
    private final CompletionQueue completions;
    private final ArrayDeque<ReceiveRequest> spares = new ArrayDeque<>(0);

    /** Receives whose message never reached memory because its sender died. They wait to be flushed. */
    private final ArrayDeque<ReceiveRequest> stranded = new ArrayDeque<>(0);

    /** The bytes of incoming sends and writes. */
    final Dma.Stream arrivals = new Dma.Stream();

    private @Nullable ReceiveRequest current;

    ReceiveQueue(QueuePair qp, RequestRing<ReceiveRequest> ring, CompletionQueue completions) {
        this.qp = qp;
        this.ring = ring;
        this.completions = completions;
    }

    boolean isShared() {
        return ring instanceof SharedReceiveQueue;
    }

    int posted() {
        return ring.waiting();
    }

    /** Shared receives cannot be promised to one peer. */
    int creditCode() {
        return isShared() ? Aeth.UNLIMITED_CREDITS : Aeth.creditCode(posted());
    }

    /** The receive being filled, or else the next posted one, or else null. */
    @Nullable
    ReceiveRequest claim() {
        if (current == null && ring.hasWaiting()) {
            ReceiveRequest spare = spares.pollLast();
            current = spare == null
                    ? new ReceiveRequest(qp, ring instanceof SharedReceiveQueue shared ? shared.domain : qp.domain)
                    : spare;
            current.blank();
            ring.fetch(current);
        }
        return current;
    }

    /** Ends the claimed receive. */
    void complete(Status status) {
        ReceiveRequest request = requireNonNull(current);
        current = null;
        request.status = status;
        qp.transport.dma.then(request);
    }

    /** Completes all of the QP's own receives with the flush status. No copy may be waiting. */
    void flush() {
        for (ReceiveRequest request = stranded.poll(); request != null; request = stranded.poll()) {
            request.status = Status.WR_FLUSH_ERR;
            qp.transport.dma.then(request);
        }
        while ((isShared() ? current : claim()) != null) {
            complete(Status.WR_FLUSH_ERR);
        }
    }

    void report(ReceiveRequest request) {
        if (arrivals.broken && request.status == Status.SUCCESS) {
            stranded.add(request);
            return;
        }
        if (request.status != Status.SUCCESS) {
            qp.journal.failed(request);
        }
        completions.complete(request, ring);
        spares.add(request);
    }

    void reset() {
        current = null;
        stranded.clear();
        arrivals.reset();
        ring.clear();
    }
}
