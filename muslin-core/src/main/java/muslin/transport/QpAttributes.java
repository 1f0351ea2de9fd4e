package muslin.transport;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import muslin.wire.Lrh;
import muslin.wire.Mtu;
import muslin.wire.PortAddress;
import muslin.wire.Psn;
import muslin.wire.Route;

/** What {@link QueuePair#modify} can set. A mask, with the bits that verbs use, says which fields count. */
public final class QpAttributes {
    public static final int STATE = 1;
    public static final int CURRENT_STATE = 1 << 1;
    public static final int DRAINED_EVENT = 1 << 2;
    public static final int ACCESS = 1 << 3;
    public static final int PKEY_INDEX = 1 << 4;
    public static final int PORT = 1 << 5;
    public static final int QKEY = 1 << 6;
    public static final int ROUTE = 1 << 7;
    public static final int MTU = 1 << 8;
    public static final int TIMEOUT = 1 << 9;
    public static final int RETRY_COUNT = 1 << 10;
    public static final int RNR_RETRY = 1 << 11;
    public static final int RECEIVE_PSN = 1 << 12;
    public static final int MAX_READS = 1 << 13;
    public static final int ALTERNATE_PATH = 1 << 14;
    public static final int MIN_RNR_TIMER = 1 << 15;
    public static final int SEND_PSN = 1 << 16;
    public static final int MAX_PEER_READS = 1 << 17;
    public static final int MIGRATION = 1 << 18;
    public static final int PEER_QPN = 1 << 20;

    private static final List<String> NAMES = List.of(
            "STATE",
            "CUR_STATE",
            "EN_SQD_ASYNC_NOTIFY",
            "ACCESS_FLAGS",
            "PKEY_INDEX",
            "PORT",
            "QKEY",
            "AV",
            "PATH_MTU",
            "TIMEOUT",
            "RETRY_CNT",
            "RNR_RETRY",
            "RQ_PSN",
            "MAX_QP_RD_ATOMIC",
            "ALT_PATH",
            "MIN_RNR_TIMER",
            "SQ_PSN",
            "MAX_DEST_RD_ATOMIC",
            "PATH_MIG_STATE",
            "CAP",
            "DEST_QPN");

    /** The states of automatic path migration, in the order of verbs. */
    public enum Migration {
        MIGRATED,
        REARM,
        ARMED
    }

    public QpState state = QpState.RESET;
    public QpState currentState = QpState.RESET;
    public boolean drainedEvent;
    public int access;
    public int pkeyIndex;
    public int port = 1;
    public int qkey;
    public Route route = Route.NONE;
    public int mtuCode;
    public int timeout;
    public int retryCount;
    public int rnrRetry;
    public int receivePsn;
    public int maxReads;
    public Route alternateRoute = Route.NONE;
    public int alternatePkeyIndex;
    public int alternateTimeout;
    public int minRnrTimer;
    public int sendPsn;
    public int maxPeerReads;
    public Migration migration = Migration.MIGRATED;
    public int peerQpn;

    static boolean has(int mask, int bit) {
        return (mask & bit) != 0;
    }

    /** The mask's bits as verbs names them. */
    static String names(int mask) {
        return IntStream.range(0, Integer.SIZE)
                .filter(bit -> has(mask, 1 << bit))
                .mapToObj(bit -> bit < NAMES.size() ? "IBV_QP_" + NAMES.get(bit) : "%#x".formatted(1 << bit))
                .collect(joining(", "));
    }

    /** Also resolves the routes that the mask selects, and lowers what may be lowered. */
    void checkValues(int mask, Transport transport) throws VerbsException {
        checkRange(mask, PKEY_INDEX, pkeyIndex, PortAddress.PKEYS - 1, "pkey_index");
        checkRange(mask, TIMEOUT, timeout, 31, "timeout");
        checkRange(mask, RETRY_COUNT, retryCount, 7, "retry_cnt");
        checkRange(mask, RNR_RETRY, rnrRetry, 7, "rnr_retry");
        if (transport.realPeers != null) {
            // perftest asks for as many as the peer's adapter can answer, and fewer are always safe.
            maxReads = Math.min(maxReads, Limits.READS_IN_FLIGHT);
        }
        checkRange(mask, MAX_READS, maxReads, Limits.READS_IN_FLIGHT, "max_rd_atomic");
        checkRange(mask, MAX_PEER_READS, maxPeerReads, Limits.READS_IN_FLIGHT, "max_dest_rd_atomic");
        checkRange(mask, MIN_RNR_TIMER, minRnrTimer, 31, "min_rnr_timer");
        checkRange(mask, PEER_QPN, peerQpn, Psn.MASK, "dest_qp_num");
        checkRange(mask, ALTERNATE_PATH, alternatePkeyIndex, PortAddress.PKEYS - 1, "alt_pkey_index");
        checkRange(mask, ALTERNATE_PATH, alternateTimeout, 31, "alt_timeout");
        VerbsException.require(
                !has(mask, MTU) || Mtu.isValid(mtuCode, transport.mtuCap()),
                "path_mtu is not one of IBV_MTU_256 to IBV_MTU_4096, which are 1 to 5");
        if (has(mask, PORT)) {
            transport.checkPort("port_num", port);
        }
        if (has(mask, ROUTE)) {
            route = connectedRoute(route, transport);
        }
        if (has(mask, ALTERNATE_PATH)) {
            alternateRoute = connectedRoute(alternateRoute, transport);
        }
    }

    private static Route connectedRoute(Route asked, Transport transport) throws VerbsException {
        Route path = transport.resolve(asked);
        VerbsException.require(path.dlid() <= Lrh.LAST_UNICAST_LID, "a connection needs a unicast address");
        return path;
    }

    private static void checkRange(int mask, int bit, int value, int highest, String name) throws VerbsException {
        if (has(mask, bit)) {
            checkRange(name, value, highest);
        }
    }

    static void checkRange(String name, int value, int highest) throws VerbsException {
        if (value < 0 || value > highest) {
            throw new VerbsException(VerbsException.Reason.INVALID, name + " is " + value + ", above " + highest);
        }
    }

    /** Takes over everything that the mask selects, apart from the state. */
    void copy(QpAttributes from, int mask) {
        drainedEvent = has(mask, DRAINED_EVENT) && from.drainedEvent;
        access = has(mask, ACCESS) ? from.access : access;
        pkeyIndex = has(mask, PKEY_INDEX) ? from.pkeyIndex : pkeyIndex;
        port = has(mask, PORT) ? from.port : port;
        qkey = has(mask, QKEY) ? from.qkey : qkey;
        route = has(mask, ROUTE) ? from.route : route;
        mtuCode = has(mask, MTU) ? from.mtuCode : mtuCode;
        timeout = has(mask, TIMEOUT) ? from.timeout : timeout;
        retryCount = has(mask, RETRY_COUNT) ? from.retryCount : retryCount;
        rnrRetry = has(mask, RNR_RETRY) ? from.rnrRetry : rnrRetry;
        receivePsn = has(mask, RECEIVE_PSN) ? from.receivePsn & Psn.MASK : receivePsn;
        maxReads = has(mask, MAX_READS) ? from.maxReads : maxReads;
        minRnrTimer = has(mask, MIN_RNR_TIMER) ? from.minRnrTimer : minRnrTimer;
        sendPsn = has(mask, SEND_PSN) ? from.sendPsn & Psn.MASK : sendPsn;
        maxPeerReads = has(mask, MAX_PEER_READS) ? from.maxPeerReads : maxPeerReads;
        migration = has(mask, MIGRATION) ? from.migration : migration;
        peerQpn = has(mask, PEER_QPN) ? from.peerQpn : peerQpn;
        if (has(mask, ALTERNATE_PATH)) {
            alternateRoute = from.alternateRoute;
            alternatePkeyIndex = from.alternatePkeyIndex;
            alternateTimeout = from.alternateTimeout;
        }
    }

    void takeAlternatePath() {
        migration = Migration.MIGRATED;
        route = alternateRoute;
        port = alternateRoute.port();
        pkeyIndex = alternatePkeyIndex;
        timeout = alternateTimeout;
    }
}
