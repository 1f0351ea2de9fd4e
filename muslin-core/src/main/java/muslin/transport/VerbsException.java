package muslin.transport;

/** A refused verb. Nothing has changed. */
public final class VerbsException extends Exception {
    private static final long serialVersionUID = 1;

    /** The class of refusal. */
    public enum Reason {
        INVALID,
        BUSY,
        EXHAUSTED,
        UNSUPPORTED,
        UNREACHABLE
    }

    private final Reason reason;

    public VerbsException(Reason reason, String cause) {
        super(cause, null, false, false);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }

    public static void require(boolean holds, String cause) throws VerbsException {
        if (!holds) {
            throw new VerbsException(Reason.INVALID, cause);
        }
    }
}
