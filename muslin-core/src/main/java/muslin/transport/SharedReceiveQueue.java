package muslin.transport;

import java.util.function.Consumer;

/** Receives for several QPs. They complete in any order, so a slot is given back as soon as it has been fetched. */
public final class SharedReceiveQueue extends Shared implements RequestRing<ReceiveRequest> {
    final ProtectionDomain domain;
    private final Consumer<AsyncEvent> events;
    private RequestRing<ReceiveRequest> ring;
    private int limit;

    public SharedReceiveQueue(ProtectionDomain domain, RequestRing<ReceiveRequest> ring, Consumer<AsyncEvent> events) {
        this.domain = domain;
        this.ring = ring;
        this.events = events;
    }

    /** One event comes when fewer than this many receives are left. Then the limit is 0 again. */
    public void arm(int receives) {
        limit = receives;
    }

    public int limit() {
        return limit;
    }

    /** The new ring holds the waiting receives. */
    public void moveTo(RequestRing<ReceiveRequest> resized) {
        ring = resized;
    }

    @Override
    public int waiting() {
        return ring.waiting();
    }

    @Override
    public void fetch(ReceiveRequest into) {
        ring.fetch(into);
        ring.release();
        if (limit > 0 && ring.waiting() < limit) {
            limit = 0;
            events.accept(AsyncEvent.SRQ_LIMIT_REACHED);
        }
    }

    @Override
    public void release() {}

    /** One QP's reset leaves the others their receives. */
    @Override
    public void clear() {}
}
