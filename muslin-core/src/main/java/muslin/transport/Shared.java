package muslin.transport;

/** An object that others refer to, and that cannot be destroyed while they do. */
public abstract class Shared {
    private int users;

    public final void retain() {
        users++;
    }

    public final void release() {
        users--;
    }

    public final void requireUnused(String name) throws VerbsException {
        if (users > 0) {
            throw new VerbsException(VerbsException.Reason.BUSY, "the " + name + " is still in use");
        }
    }
}
