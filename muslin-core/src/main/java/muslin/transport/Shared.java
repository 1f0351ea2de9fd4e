package muslin.transport;

/** An object that others refer to, and that cannot be destroyed while they do. */
public abstract class Shared {
    private int users;

    public final void addUser() {
        users++;
    }

    public final void removeUser() {
        users--;
    }

    public final void requireUnused(String name) throws VerbsException {
        if (users > 0) {
            throw new VerbsException(
                    VerbsException.Reason.BUSY,
                    "the " + name + " is still in use by " + users + (users == 1 ? " other object" : " other objects"));
        }
    }
}
