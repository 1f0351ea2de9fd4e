package muslin.kernel;

import java.util.Arrays;
import java.util.function.Consumer;
import muslin.abi.Errno;
import muslin.engine.Engine;
import muslin.mad.Messenger;
import muslin.wire.Mad;
import muslin.wire.ib.Rmpp;

/** One registration: the requests that it serves, and the transactions that it has under way. */
final class UmadAgent {
    final UmadClaim claim;
    final Messenger messenger;
    private final UmadPort port;
    private final int tag;

    UmadAgent(UmadPort port, UmadClaim claim, Consumer<Mad> receiver) throws KernelException {
        this.port = port;
        this.claim = claim;
        messenger = new Messenger(port.engine, port.mads, claim.kernelRmpp(), receiver);
        tag = port.register(this);
    }

    /** Puts the agent's tag into the transaction id of a request. */
    void send(Mad message, long timeoutMs, long retries, Runnable onTimeout) throws KernelException {
        KernelException.require(
                message.isSubnetManagement() == (claim.qpn() == Mad.SUBNET_QPN),
                Errno.EINVAL,
                "the class needs the other QP");
        byte[] bytes = message.bytes();
        if (!message.isResponse()) {
            Mad.TRANSACTION.set(bytes, 0, (long) tag << 32 | (Mad.TRANSACTION.get(bytes, 0) & 0xFFFF_FFFFL));
        }
        KernelException.require(!messenger.isSending(message), Errno.EINVAL, "the transaction is pending");
        KernelException.require(!messenger.isFull(), Errno.ENOMEM, "too many requests await an answer");
        boolean segmented = messenger.segments(message);
        KernelException.require(
                !segmented || messenger.bytesUnderWay() < UmadInbox.MAX_WAITING_BYTES,
                Errno.ENOMEM,
                "too many long messages are under way");
        KernelException.require(
                segmented || bytes.length <= Math.min(message.capacity(), port.longestMad),
                Errno.EINVAL,
                "not one MAD");
        int length = segmented
                ? Math.max(bytes.length, Rmpp.dataAt(message.get(Mad.CLASS)))
                : Math.max(Math.ceilDiv(bytes.length, Long.BYTES) * Long.BYTES, message.leastBytes());
        messenger.send(
                bytes.length < length ? message.with(Arrays.copyOf(bytes, length)) : message,
                timeoutMs * Engine.MILLISECOND,
                retries,
                onTimeout);
    }

    void close() {
        messenger.close();
        port.unregister(tag);
    }
}
