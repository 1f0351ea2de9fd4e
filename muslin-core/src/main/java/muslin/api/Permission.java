package muslin.api;

import muslin.transport.Access;

/** What the adapter may do with a region, beyond reading it for the owner's own requests. */
public enum Permission {
    /** Receives, and the results of reads and atomics, may land in it. */
    LOCAL_WRITE(Access.LOCAL_WRITE),
    /** A peer may read it. */
    REMOTE_READ(Access.REMOTE_READ),
    /** A peer may write it. This includes {@link #LOCAL_WRITE}. */
    REMOTE_WRITE(Access.REMOTE_WRITE | Access.LOCAL_WRITE),
    /** A peer may use atomics on it. This includes {@link #LOCAL_WRITE}. */
    REMOTE_ATOMIC(Access.REMOTE_ATOMIC | Access.LOCAL_WRITE);

    final int rights;

    Permission(int rights) {
        this.rights = rights;
    }
}
