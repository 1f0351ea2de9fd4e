package muslin.transport;

/** Rights to a region or through a QP, with the values that verbs give them. */
public final class Access {
    public static final int LOCAL_READ = 0;
    public static final int LOCAL_WRITE = 1;
    public static final int REMOTE_WRITE = 2;
    public static final int REMOTE_READ = 4;
    public static final int REMOTE_ATOMIC = 8;
    public static final int ALL = LOCAL_WRITE | REMOTE_WRITE | REMOTE_READ | REMOTE_ATOMIC;

    /** Windows may be bound to the region. */
    public static final int BIND = 16;

    /** Requests name the memory by its offset from the start. */
    public static final int ZERO_BASED = 32;

    /** The region need not be mapped until it is used. */
    public static final int ON_DEMAND = 64;

    static final int REMOTE_WRITES = REMOTE_WRITE | REMOTE_ATOMIC;
    static final int WRITES = LOCAL_WRITE | REMOTE_WRITES;

    private Access() {}

    static boolean grants(int rights, int wanted) {
        return (rights & wanted) == wanted;
    }
}
