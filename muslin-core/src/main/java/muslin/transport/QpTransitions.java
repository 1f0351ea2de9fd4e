package muslin.transport;

import static muslin.transport.QpAttributes.ACCESS;
import static muslin.transport.QpAttributes.ALTERNATE_PATH;
import static muslin.transport.QpAttributes.CURRENT_STATE;
import static muslin.transport.QpAttributes.DRAINED_EVENT;
import static muslin.transport.QpAttributes.MAX_PEER_READS;
import static muslin.transport.QpAttributes.MAX_READS;
import static muslin.transport.QpAttributes.MIGRATION;
import static muslin.transport.QpAttributes.MIN_RNR_TIMER;
import static muslin.transport.QpAttributes.MTU;
import static muslin.transport.QpAttributes.PEER_QPN;
import static muslin.transport.QpAttributes.PKEY_INDEX;
import static muslin.transport.QpAttributes.PORT;
import static muslin.transport.QpAttributes.QKEY;
import static muslin.transport.QpAttributes.RECEIVE_PSN;
import static muslin.transport.QpAttributes.RETRY_COUNT;
import static muslin.transport.QpAttributes.RNR_RETRY;
import static muslin.transport.QpAttributes.ROUTE;
import static muslin.transport.QpAttributes.SEND_PSN;
import static muslin.transport.QpAttributes.STATE;
import static muslin.transport.QpAttributes.TIMEOUT;
import static muslin.transport.QpState.ERROR;
import static muslin.transport.QpState.INIT;
import static muslin.transport.QpState.READY_TO_RECEIVE;
import static muslin.transport.QpState.READY_TO_SEND;
import static muslin.transport.QpState.RESET;
import static muslin.transport.QpState.SEND_QUEUE_DRAINED;
import static muslin.transport.QpState.SEND_QUEUE_ERROR;

import java.util.List;
import java.util.StringJoiner;

/** Which attributes each change of state needs and allows. A rule lists those of all services together. */
final class QpTransitions {
    private record Rule(QpState from, QpState to, int required, int optional) {}

    private static final int RELIABILITY =
            TIMEOUT | RETRY_COUNT | RNR_RETRY | MAX_READS | MAX_PEER_READS | MIN_RNR_TIMER;
    private static final int CONNECTION = ACCESS | ROUTE | MTU | RECEIVE_PSN | PEER_QPN | ALTERNATE_PATH | MIGRATION;
    private static final int IDENTITY = PKEY_INDEX | PORT | QKEY | ACCESS;
    private static final int WHILE_SENDING = CURRENT_STATE | QKEY | ACCESS | ALTERNATE_PATH | MIGRATION | MIN_RNR_TIMER;

    private static final List<Rule> RULES = List.of(
            new Rule(RESET, INIT, IDENTITY, 0),
            new Rule(INIT, INIT, 0, IDENTITY),
            new Rule(
                    INIT,
                    READY_TO_RECEIVE,
                    ROUTE | MTU | PEER_QPN | RECEIVE_PSN | MAX_PEER_READS | MIN_RNR_TIMER,
                    ALTERNATE_PATH | ACCESS | PKEY_INDEX | QKEY),
            new Rule(
                    READY_TO_RECEIVE,
                    READY_TO_SEND,
                    SEND_PSN | TIMEOUT | RETRY_COUNT | RNR_RETRY | MAX_READS,
                    WHILE_SENDING),
            new Rule(READY_TO_SEND, READY_TO_SEND, 0, WHILE_SENDING),
            new Rule(READY_TO_SEND, SEND_QUEUE_DRAINED, 0, DRAINED_EVENT),
            new Rule(SEND_QUEUE_DRAINED, READY_TO_SEND, 0, WHILE_SENDING),
            new Rule(
                    SEND_QUEUE_DRAINED,
                    SEND_QUEUE_DRAINED,
                    0,
                    IDENTITY | ROUTE | ALTERNATE_PATH | MIGRATION | RELIABILITY),
            new Rule(SEND_QUEUE_ERROR, READY_TO_SEND, 0, CURRENT_STATE | QKEY | ACCESS));

    private QpTransitions() {}

    static int required(QpType type, QpState from, QpState to) throws VerbsException {
        return find(from, to).required & ~foreignTo(type);
    }

    private static int foreignTo(QpType type) {
        return switch (type) {
            case RC -> QKEY;
            case UC -> QKEY | RELIABILITY;
            case UD -> RELIABILITY | CONNECTION;
        };
    }

    static void check(QpType type, QpState from, QpState to, int mask) throws VerbsException {
        Rule rule = find(from, to);
        int missing = required(type, from, to) & ~mask;
        int extra = mask & ~(STATE | ((rule.required | rule.optional) & ~foreignTo(type)));
        if ((missing | extra) != 0) {
            var problems = new StringJoiner(
                    ", and ", "for %s to %s on a QP of type %s, the mask ".formatted(from, to, type), "");
            if (missing != 0) {
                problems.add("lacks " + QpAttributes.names(missing));
            }
            if (extra != 0) {
                problems.add("must not have " + QpAttributes.names(extra));
            }
            throw new VerbsException(VerbsException.Reason.INVALID, problems.toString());
        }
    }

    private static Rule find(QpState from, QpState to) throws VerbsException {
        if (to == RESET || (to == ERROR && from != RESET)) {
            return new Rule(from, to, 0, 0);
        }
        for (Rule rule : RULES) {
            if (rule.from == from && rule.to == to) {
                return rule;
            }
        }
        throw new VerbsException(
                VerbsException.Reason.INVALID,
                "a QP cannot go from " + from + " to " + to + ": the way is Reset, Init, RTR, RTS");
    }
}
