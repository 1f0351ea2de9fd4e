package muslin.abi;

/** The mirror of the shim's {@code protocol.h}, which explains each member. */
public final class ShimProtocol {
    public static final int PROTOCOL_VERSION = 3;
    public static final int MAX_WORKERS = 8;
    public static final int MAX_CPUS = 1024;
    public static final int GATES = 16384;
    public static final int GATE_SHIFT = 8;
    public static final int MAX_DRAINS = 4;
    public static final int PARCEL_BYTES = 384;
    public static final int BY_PARCEL = 1;

    public static final int OP_PATH = 0;
    public static final int OP_OPEN = 1;
    public static final int OP_READ = 2;
    public static final int OP_WRITE = 3;
    public static final int OP_IOCTL = 4;
    public static final int OP_ADOPT = 5;
    public static final int OP_CLOSE = 6;
    public static final int OP_MOVED = 7;
    public static final int OP_UNMAPPED = 8;

    public static final int PAGES_STAY = 0;
    public static final int PAGES_COLLAPSE = 1;
    public static final int PAGES_SHARE = 2;
    public static final int PAGES_TAKE_BACK = 3;
    public static final String SHARED_PAGES_NAME = "muslin-pages";

    public static final int AWAKE = 0;
    public static final int ASLEEP = 1;
    public static final int DOZING = 2;
    public static final int YIELDED = 3;

    public static final Struct HELLO = new Struct("hello").u32("version host");
    public static final Struct LINE = new Struct("line").u32("value").array("padding", 1, 60);
    public static final Struct BOARD = new Struct("board")
            .u32("owner")
            .array("padding0", 1, 60)
            .array("states", 4, MAX_WORKERS * LINE.bytes() / 4)
            .array("worker_of_cpu", 1, MAX_CPUS)
            .at(1 << 16)
            .array("kicks", 4, MAX_WORKERS * LINE.bytes() / 4)
            .array("pollers", 4, MAX_WORKERS * LINE.bytes() / 4);
    public static final Struct FILE = new Struct("file")
            .u32("id device doorbell_length doorbell_word doorbell_key_at farewell_length")
            .array("farewell", 1, 16)
            .u32("record_bytes");
    public static final Struct PAGE_ORDER =
            new Struct("page_order").u64("from bytes").u32("move padding");

    public static final Struct MAILBOX = new Struct("mailbox")
            .u64("rung guard")
            .u32("asked operation fd cpu")
            .u64("address length flags")
            .u32("rings poller_cpu answered caller_sleeps")
            .u64("result store_fd_at")
            .nested("given", FILE)
            .array("drain_fds", 4, MAX_DRAINS)
            .u64("scratch")
            .nested("pages", PAGE_ORDER)
            .u32("poller_naps")
            .array("padding2", 1, 4)
            .array("parcel", 1, PARCEL_BYTES)
            .array("bells", 8, GATES / 64)
            .array("gates", 4, GATES);

    private ShimProtocol() {}
}
