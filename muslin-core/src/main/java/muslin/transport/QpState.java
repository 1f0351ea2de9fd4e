package muslin.transport;

/** A QP's states in the order of verbs, and what each allows. */
public enum QpState {
    RESET("Reset"),
    INIT("Init"),
    READY_TO_RECEIVE("RTR"),
    READY_TO_SEND("RTS"),
    SEND_QUEUE_DRAINED("SQD"),
    SEND_QUEUE_ERROR("SQE"),
    ERROR("Error");

    private final String label;

    QpState(String label) {
        this.label = label;
    }

    @Override
    public String toString() {
        return label;
    }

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
