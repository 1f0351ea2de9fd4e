package muslin.cm;

import static muslin.wire.ib.Cm.AT;

import muslin.abi.Errno;
import muslin.wire.Mad;
import muslin.wire.ib.Cm;
import muslin.wire.ib.Cm.Message;
import muslin.wire.ib.Sidr;

/** One side of the question which datagram QP offers a service: a SIDR_REQ and its SIDR_REP. */
final class ServiceLookup extends Conversation {
    private final long serviceId;
    private final long transaction;
    private boolean owesAnswer;

    /** The side that asks. */
    ServiceLookup(ConnectionManager manager, Path path, long serviceId) {
        super(manager, path.route(manager.address), manager.address.pkeyIndexOf(path.pkey()));
        this.serviceId = serviceId;
        transaction = manager.newTransaction();
    }

    /** The side that is asked. */
    ServiceLookup(ConnectionManager manager, Mad request) {
        super(manager, request.route(), request.pkeyIndex());
        serviceId = Sidr.ASKED_SERVICE_ID.get(request.bytes(), AT);
        transaction = Mad.TRANSACTION.get(request.bytes(), 0);
        remoteId = Cm.LOCAL_ID.get(request.bytes(), AT);
        owesAnswer = true;
    }

    long serviceId() {
        return serviceId;
    }

    void ask(byte[] privateData) {
        byte[] bytes = Messages.create(Message.SIDR_REQ, transaction, localId, 0, privateData);
        Sidr.PKEY.set(bytes, AT, manager.address.pkey(pkeyIndex));
        Sidr.ASKED_SERVICE_ID.set(bytes, AT, serviceId);
        sendUntilAnswered(bytes, durationPs(RESPONSE_TIMEOUT), MAX_RETRIES, () -> {
            drop();
            owner.on(CmEvent.UNREACHABLE, -Errno.ETIMEDOUT, Terms.NONE);
        });
    }

    @Override
    public boolean accept(Terms own) {
        return answer(Sidr.FOUND, own);
    }

    @Override
    public boolean reject(int reason, byte[] privateData) {
        return answer(
                reason == Cm.REJECT_SERVICE_ID ? Sidr.NO_SERVICE : Sidr.REFUSED,
                Terms.NONE.withPrivateData(privateData));
    }

    private boolean answer(int status, Terms own) {
        if (!owesAnswer || own.privateData().length > Message.SIDR_REP.privateBytes()) {
            return false;
        }
        byte[] bytes = Messages.create(Message.SIDR_REP, transaction, remoteId, 0, own.privateData());
        Sidr.STATUS.set(bytes, AT, status);
        Sidr.QPN.set(bytes, AT, own.qpn());
        Sidr.SERVICE_ID.set(bytes, AT, serviceId);
        Sidr.QKEY.set(bytes, AT, own.qkey());
        send(bytes);
        drop();
        return true;
    }

    @Override
    public void close() {
        if (!answer(Sidr.REFUSED, Terms.NONE)) {
            drop();
        }
    }

    @Override
    public void drop() {
        owesAnswer = false;
        super.drop();
    }

    /** A SIDR_REQ that comes again needs nothing: its answer is on the way. */
    @Override
    void receive(Message message, Mad mad) {
        if (message == Message.SIDR_REP && !owesAnswer) {
            byte[] bytes = mad.bytes();
            int status = Sidr.STATUS.get(bytes, AT);
            drop();
            owner.on(
                    status == Sidr.FOUND ? CmEvent.ESTABLISHED : CmEvent.UNREACHABLE,
                    status,
                    Terms.datagram(
                            Sidr.QPN.get(bytes, AT), Sidr.QKEY.get(bytes, AT), Messages.privateData(message, bytes)));
        }
    }
}
