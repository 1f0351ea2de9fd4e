package muslin.transport;

/** Where a QP's owner posts requests: a ring in shared memory, or a Java queue. */
public interface RequestRing<R extends WorkRequest> {
    /** Requests posted and not yet fetched. */
    int waiting();

    default boolean hasWaiting() {
        return waiting() > 0;
    }

    /** Copies the next waiting request. */
    void fetch(R into);

    /** Gives the slot of the oldest fetched request back to the owner. */
    void release();

    /** The same, when the request's completion comes next. The slot must be free first, or a new post could fail. */
    default void releaseToComplete() {
        release();
    }

    /** Forgets every request, fetched or not. */
    void clear();
}
