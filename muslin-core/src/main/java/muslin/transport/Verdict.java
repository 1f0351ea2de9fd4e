package muslin.transport;

import muslin.engine.Cause;

/** What the checks on an arriving request come to, and why. */
record Verdict(Outcome outcome, Cause cause) {
    enum Outcome {
        ACCEPT,
        DROP,
        NOT_READY,
        INVALID_REQUEST,
        ACCESS_ERROR,
        RECEIVE_TOO_SHORT,
        RECEIVE_UNUSABLE
    }

    static final Verdict ACCEPT = new Verdict(Outcome.ACCEPT, Cause.NONE);
    static final Verdict NOT_READY = new Verdict(Outcome.NOT_READY, Cause.of("no receive was posted"));
    static final Verdict SENDER_GONE =
            new Verdict(Outcome.DROP, Cause.of("its sender has ended or has given up the memory"));

    static Verdict invalid(Cause cause) {
        return new Verdict(Outcome.INVALID_REQUEST, cause);
    }

    static Verdict denied(Cause cause) {
        return new Verdict(Outcome.ACCESS_ERROR, cause);
    }

    boolean accepts() {
        return outcome == Outcome.ACCEPT;
    }
}
