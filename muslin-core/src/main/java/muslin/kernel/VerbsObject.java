package muslin.kernel;

import java.util.Locale;
import muslin.abi.Errno;
import muslin.transport.Limits;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** Something that a program made through uverbs and names by a handle. */
abstract class VerbsObject {
    /** In the order in which a closing context destroys them, each with the most that an adapter advertises. */
    enum Kind {
        QUEUE_PAIR(Limits.QUEUE_PAIRS),
        ADDRESS_HANDLE(Limits.ADDRESS_HANDLES),
        WINDOW(Limits.WINDOWS),
        REGION(Limits.REGIONS),
        SHARED_RECEIVE_QUEUE(Limits.SHARED_RECEIVE_QUEUES),
        COMPLETION_QUEUE(Limits.COMPLETION_QUEUES),
        PROTECTION_DOMAIN(Limits.PROTECTION_DOMAINS);

        private final int limit;

        Kind(int limit) {
            this.limit = limit;
        }

        Quota newQuota() {
            return new Quota(
                    "the adapter's " + name().toLowerCase(Locale.ROOT).replace('_', ' ') + "s",
                    Errno.ENOMEM,
                    limit,
                    this == QUEUE_PAIR ? Limits.QUEUE_PAIR_SLOTS : 2 * limit);
        }
    }

    final VerbsContext context;
    final Kind kind;

    /** Set when the context takes the object in. */
    int handle;

    VerbsObject(VerbsContext context, Kind kind) {
        this.context = context;
        this.kind = kind;
    }

    /** Refuses while other objects depend on this one. */
    void requireUnused() throws VerbsException {}

    void listIn(Inventory inventory, String device) {}

    /** The caller is null when the whole context is closing. */
    abstract void destroy(@Nullable Caller caller);
}
