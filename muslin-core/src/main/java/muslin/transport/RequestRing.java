package muslin.transport;

/** Where a QP's owner posts requests: a ring in shared memory, or a Java queue. */
public interface RequestRing<R extends WorkRequest> {
    /** Requests posted and not yet fetched. */
    int waiting();

    /** Copies the next waiting request. */
    void fetch(R into);

    /** Gives the slot of the oldest fetched request back to the owner. */
    void release();

    /** Forgets every request, fetched or not. */
    void clear();
}
