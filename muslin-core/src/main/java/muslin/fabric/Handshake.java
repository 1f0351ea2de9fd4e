package muslin.fabric;

/** What the ends of an Omni-Path link agree on when it trains, and tell each other afterwards. */
public final class Handshake {
    // The reasons, as PortInfo codes them.
    public static final int UNKNOWN_REASON = 33;
    public static final int BOUNCED_BY_MANAGER = 39;
    public static final int WIDTH_POLICY = 41;
    public static final int DISABLED_BY_MANAGER = 61;
    private static final int LINK_CAME_UP = 1;

    /** Bit n - 1 stands for n lanes. */
    public static final int ALL_WIDTHS = 0xF;

    private final Port port;
    private int trainedWidth = 4;

    /** The widths that the link may go on with after it has lost lanes. */
    private int downgrades = ALL_WIDTHS;

    private boolean configurationStarted;
    private int initReason;
    private int downReason;
    private int neighborDownReason;
    private int nextReason = UNKNOWN_REASON;

    Handshake(Port port) {
        this.port = port;
    }

    void trained(LinkRate rate) {
        trainedWidth = rate.width();
        initReason = LINK_CAME_UP;
    }

    void wentDown() {
        configurationStarted = false;
        downReason = nextReason;
        Port peer = port.peer();
        if (peer != null) {
            peer.handshake().neighborDownReason = nextReason;
        }
        nextReason = UNKNOWN_REASON;
    }

    /** Says why this end is about to take the link down. */
    public void announceDown(int reason) {
        nextReason = port.state() == PortState.DOWN ? UNKNOWN_REASON : reason;
    }

    /** Whether the link may go on at this width without training again. */
    boolean toleratesWidth(int lanes) {
        return lanes == trainedWidth || (lanes < trainedWidth && (downgrades >> (lanes - 1) & 1) != 0);
    }

    public int trainedWidth() {
        return trainedWidth;
    }

    public int downgrades() {
        return downgrades;
    }

    /** False, and nothing changes, if the mask has widths that do not exist. A link that is too narrow for it bounces. */
    public boolean enableDowngrades(int mask) {
        if ((mask & ~ALL_WIDTHS) != 0) {
            return false;
        }
        downgrades = mask;
        if (port.state() != PortState.DOWN && !toleratesWidth(port.rate().width())) {
            announceDown(WIDTH_POLICY);
            port.retrain();
        }
        return true;
    }

    public boolean isConfigurationStarted() {
        return configurationStarted || isNormal(port);
    }

    /** It counts only in Init, and lasts until the link goes down. */
    public void startConfiguration() {
        configurationStarted |= port.state() == PortState.INIT;
    }

    /** A switch's port 0 is its own neighbour. */
    public boolean isNeighborNormal() {
        Port peer = port.number() == 0 ? port : port.peer();
        return peer != null && isNormal(peer);
    }

    private static boolean isNormal(Port port) {
        return port.state() == PortState.ARMED || port.state() == PortState.ACTIVE;
    }

    /** As {@link Port#advanceTo}, but Armed needs a started configuration, and Active an armed neighbour. */
    public boolean advanceTo(PortState next) {
        return (next == PortState.ARMED ? isConfigurationStarted() : isNeighborNormal()) && port.advanceTo(next);
    }

    /** Why the port is in Init. A manager that leaves it there says so. */
    public int initReason() {
        return initReason;
    }

    public void setInitReason(int reason) {
        initReason = reason;
    }

    public int downReason() {
        return downReason;
    }

    public int neighborDownReason() {
        return neighborDownReason;
    }

    public void forgetReasons(boolean own, boolean neighbors) {
        downReason = own ? 0 : downReason;
        neighborDownReason = neighbors ? 0 : neighborDownReason;
    }
}
