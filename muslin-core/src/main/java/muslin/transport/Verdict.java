package muslin.transport;

/** What the checks on an arriving request come to. */
enum Verdict {
    ACCEPT,
    DROP,
    NOT_READY,
    INVALID_REQUEST,
    ACCESS_ERROR,
    RECEIVE_TOO_SHORT,
    RECEIVE_UNUSABLE
}
