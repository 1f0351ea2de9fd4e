package muslin.transport;

import static java.util.Objects.requireNonNull;

import muslin.engine.Cause;
import org.jspecify.annotations.Nullable;

/**
 * A QP's fetched send requests, oldest first. A request is <em>retired</em> when the protocol is done with it,
 * <em>published</em> when its completion joins the copies, and <em>reported</em> once those are done.
 */
final class SendQueue {
    private final QueuePair qp;
    private final RequestRing<SendRequest> ring;
    private final CompletionQueue completions;
    private final boolean signalAll;

    /** The bytes that reads and atomics bring back. */
    final Dma.Stream results = new Dma.Stream();

    private @Nullable SendRequest unpublished;
    private @Nullable SendRequest oldest;
    private @Nullable SendRequest newest;
    private @Nullable SendRequest spare;
    private boolean failed;

    SendQueue(QueuePair qp, RequestRing<SendRequest> ring, CompletionQueue completions, boolean signalAll) {
        this.qp = qp;
        this.ring = ring;
        this.completions = completions;
        this.signalAll = signalAll;
    }

    /** Appends the next posted request, if there is one. */
    @Nullable
    SendRequest fetch() {
        if (!ring.hasWaiting()) {
            return null;
        }
        SendRequest request = spare == null ? new SendRequest(qp) : spare;
        spare = request.next;
        request.blank();
        ring.fetch(request);
        if (newest != null) {
            newest.next = request;
        }
        newest = request;
        oldest = oldest == null ? request : oldest;
        unpublished = unpublished == null ? request : unpublished;
        return request;
    }

    /** The first request that is not retired. */
    @Nullable
    SendRequest oldest() {
        return oldest;
    }

    int outstanding() {
        int count = ring.waiting();
        for (SendRequest request = oldest; request != null; request = request.next) {
            count++;
        }
        return count;
    }

    void retire(SendRequest request, Status status) {
        request.status = status;
        oldest = request.next;
    }

    @SuppressWarnings("ReferenceEquality")
    void publishRetired() {
        while (unpublished != null && unpublished != oldest) {
            qp.transport.dma.then(unpublished);
            unpublished = unpublished.next;
        }
        if (unpublished == null) {
            newest = null;
        }
    }

    /** Completes everything posted so far with the flush status. */
    void flush() {
        while (oldest != null || fetch() != null) {
            retire(requireNonNull(oldest), Status.WR_FLUSH_ERR);
        }
        publishRetired();
    }

    void report(SendRequest request) {
        if (failed) {
            request.status = Status.WR_FLUSH_ERR;
        } else if (request.buffer.unreadable) {
            failLate(request, Status.LOC_PROT_ERR, ScatterList.UNREADABLE);
        } else if (results.broken && request.operation.fetches()) {
            failLate(
                    request,
                    results.sourceEnded ? Status.RETRY_EXC_ERR : Status.REM_OP_ERR,
                    results.sourceEnded
                            ? Cause.of("the peer's process has ended")
                            : Cause.of("at the peer, %s", ScatterList.UNREADABLE));
        }
        if (request.status != Status.SUCCESS) {
            qp.journal.failed(request);
        }
        request.buffer.clear();
        if (request.signalled || signalAll || request.status != Status.SUCCESS) {
            completions.complete(request, ring);
        } else {
            ring.release();
        }
        request.next = spare;
        spare = request;
    }

    /** The protocol went through, but the bytes did not. */
    private void failLate(SendRequest request, Status status, Cause cause) {
        request.status = status;
        request.cause = cause;
        failed = true;
        qp.failSoon(cause);
    }

    /** Drops all requests unreported. No copy may be waiting. */
    void reset() {
        for (SendRequest request = unpublished; request != null; request = request.next) {
            request.buffer.clear();
        }
        unpublished = null;
        oldest = null;
        newest = null;
        failed = false;
        results.reset();
        ring.clear();
    }
}
