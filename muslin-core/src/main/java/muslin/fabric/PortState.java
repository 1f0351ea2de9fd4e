package muslin.fabric;

/** A port's logical state. */
public enum PortState {
    DOWN,
    INIT,
    ARMED,
    ACTIVE;

    /** As PortInfo and verbs code it. */
    public int code() {
        return ordinal() + 1;
    }
}
