package muslin.transport;

/** A QP's states in the order of verbs, and what each allows. */
public enum QpState {
    RESET,
    INIT,
    READY_TO_RECEIVE,
    READY_TO_SEND,
    SEND_QUEUE_DRAINED,
    SEND_QUEUE_ERROR,
    ERROR;

    /** Whether posting a send succeeds, even if the request is then flushed. */
    public boolean acceptsSends() {
        return compareTo(READY_TO_SEND) >= 0;
    }

    boolean receives() {
        return this != RESET && this != INIT && this != ERROR;
    }

    boolean sends() {
        return this == READY_TO_SEND || this == SEND_QUEUE_DRAINED;
    }
}
