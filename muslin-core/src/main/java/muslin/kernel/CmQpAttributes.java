package muslin.kernel;

import static muslin.kernel.KernelException.require;
import static muslin.transport.QpAttributes.ACCESS;
import static muslin.transport.QpAttributes.MAX_PEER_READS;
import static muslin.transport.QpAttributes.MAX_READS;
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

import muslin.abi.Errno;
import muslin.abi.StructValue;
import muslin.cm.Connection;
import muslin.transport.QpAttributes;
import muslin.transport.QpState;

/** What the library must set on an id's QP to bring it to a state. */
final class CmQpAttributes {
    private static final int IDENTITY = STATE | PKEY_INDEX | PORT;

    private CmQpAttributes() {}

    static StructValue describe(CmId id, long stateCode) throws KernelException {
        require(stateCode < QpState.values().length, Errno.EINVAL, "no such state");
        Connection connection = id.connection();
        QpAttributes attributes = connection == null ? new QpAttributes() : connection.qpAttributes();
        attributes.state = QpState.values()[(int) stateCode];
        attributes.port = id.port().address.port();
        attributes.qkey = id.connected ? 0 : id.space.qkey();
        if (id.options.ackTimeout != null) {
            attributes.timeout = id.options.ackTimeout;
        }
        int mask = connection == null
                ? IDENTITY | (id.connected ? ACCESS : QKEY)
                : maskFor(attributes.state, connection.state());
        return CmCodec.qpAttributes(attributes, mask);
    }

    private static int maskFor(QpState wanted, Connection.State reached) throws KernelException {
        require(reached.compareTo(Connection.State.ESTABLISHED) <= 0, Errno.EINVAL, "the connection is over");
        require(wanted == QpState.INIT || reached != Connection.State.REQ_SENT, Errno.EINVAL, "no reply has come");
        return switch (wanted) {
            case INIT -> IDENTITY | ACCESS;
            case READY_TO_RECEIVE -> STATE | ROUTE | MTU | PEER_QPN | RECEIVE_PSN | MAX_PEER_READS | MIN_RNR_TIMER;
            case READY_TO_SEND -> STATE | SEND_PSN | TIMEOUT | RETRY_COUNT | RNR_RETRY | MAX_READS;
            default -> throw new KernelException(Errno.EINVAL, "the connection has no say in that state");
        };
    }
}
