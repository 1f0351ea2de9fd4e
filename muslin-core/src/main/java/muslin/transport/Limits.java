package muslin.transport;

/** What an adapter advertises and enforces. Of the objects, it keeps some more for programs that have few. */
public final class Limits {
    public static final int QUEUE_PAIRS = 65_000;
    /** With 16 bits of a QP's number for its slot, and the last number standing for multicast. */
    public static final int QUEUE_PAIR_SLOTS = 65_534;

    public static final int QUEUE_DEPTH = 32_767;
    public static final int SCATTER_ENTRIES = 32;
    public static final int INLINE_BYTES = 1024;
    public static final int COMPLETION_QUEUES = 65_000;
    public static final int COMPLETIONS = (1 << 22) - 1;
    public static final int REGIONS = 1 << 20;
    public static final int WINDOWS = 1 << 20;
    public static final int SHARED_RECEIVE_QUEUES = 65_000;
    public static final int GROUPS = 8192;
    public static final int GROUP_MEMBERS = 256;
    public static final int PROTECTION_DOMAINS = 65_000;
    public static final int ADDRESS_HANDLES = 1 << 20;
    public static final int READS_IN_FLIGHT = 16;

    /** At the smallest MTU this is a quarter of the PSN space, so a message's ends still compare. */
    public static final int MESSAGE_BYTES = 1 << 30;

    private Limits() {}
}
