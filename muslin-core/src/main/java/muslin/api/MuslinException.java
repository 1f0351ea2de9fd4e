package muslin.api;

import org.jspecify.annotations.Nullable;

/** An adapter has refused a verb, a request has failed, or a wait has run out. The message gives the cause. */
public final class MuslinException extends RuntimeException {
    private static final long serialVersionUID = 1;

    MuslinException(@Nullable String message) {
        super(message);
    }
}
