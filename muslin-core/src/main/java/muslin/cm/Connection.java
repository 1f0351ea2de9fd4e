package muslin.cm;

import static muslin.wire.ib.Cm.AT;

import muslin.abi.Errno;
import muslin.engine.Timer;
import muslin.transport.Access;
import muslin.transport.QpAttributes;
import muslin.wire.Mad;
import muslin.wire.ib.Cm;
import muslin.wire.ib.Cm.Message;
import muslin.wire.ib.CmReply;
import muslin.wire.ib.CmRequest;

/** One side of a reliable connection: REQ, REP and RTU make it, and DREQ and DREP end it. */
public final class Connection extends Conversation {
    /** In the order that a connection passes through them. */
    public enum State {
        REQ_SENT,
        REQ_RECEIVED,
        REP_SENT,
        REP_RECEIVED,
        ESTABLISHED,
        DREQ_SENT,
        DREQ_RECEIVED,
        TIME_WAIT,
        CLOSED
    }

    /** What an MRA asks for when the owner is slow to answer: over a minute. */
    private static final int SERVICE_TIMEOUT = 24;

    private static final byte[] NO_DATA = {};

    private final Path path;
    private final Timer timeWait = new Timer(manager.engine, this::leaveTimeWait);

    /** Each side names the PSN that the other starts from. */
    private final int receivePsn = manager.newPsn();

    private State state;
    private long transaction;
    private int responseTimeout = RESPONSE_TIMEOUT;
    private int maxRetries = MAX_RETRIES;
    private Terms peers = Terms.NONE;
    private int ownQpn;
    private int sendPsn;
    private int retryCount;
    private int maxReads;
    private int maxPeerReads;

    /** The active side. */
    Connection(ConnectionManager manager, Path path) {
        super(manager, path.route(manager.address), manager.address.pkeyIndexOf(path.pkey()));
        this.path = path;
        state = State.REQ_SENT;
        transaction = manager.newTransaction();
    }

    /** The passive side. */
    Connection(ConnectionManager manager, Mad request) {
        super(manager, request.route(), request.pkeyIndex());
        byte[] bytes = request.bytes();
        path = Messages.pathOfRequest(bytes);
        state = State.REQ_RECEIVED;
        transaction = Mad.TRANSACTION.get(bytes, 0);
        responseTimeout = CmRequest.LOCAL_RESPONSE_TIMEOUT.get(bytes, AT);
        maxRetries = CmRequest.MAX_RETRIES.get(bytes, AT);
        learn(bytes, Messages.termsOfRequest(bytes), CmRequest.STARTING_PSN.get(bytes, AT));
        retryCount = peers.retryCount();
    }

    public State state() {
        return state;
    }

    public Path path() {
        return path;
    }

    Terms peers() {
        return peers;
    }

    /** For the QP's moves to INIT, RTR and RTS. The last two must wait for the peer's REQ or REP. */
    public QpAttributes qpAttributes() {
        var attributes = new QpAttributes();
        attributes.port = manager.address.port();
        attributes.pkeyIndex = pkeyIndex;
        attributes.access = Access.REMOTE_WRITE | (maxPeerReads > 0 ? Access.REMOTE_READ | Access.REMOTE_ATOMIC : 0);
        attributes.route = path.route(manager.address);
        attributes.mtuCode = path.mtu();
        attributes.peerQpn = peers.qpn();
        attributes.receivePsn = receivePsn;
        attributes.sendPsn = sendPsn;
        attributes.maxReads = maxReads;
        attributes.maxPeerReads = maxPeerReads;
        attributes.timeout = path.roundTrip();
        attributes.retryCount = retryCount;
        attributes.rnrRetry = peers.rnrRetry();
        return attributes;
    }

    void request(long serviceId, Terms own) {
        offer(own);
        retryCount = own.retryCount();
        byte[] bytes = message(Message.REQ, own.privateData());
        Messages.putRequest(bytes, own, path);
        CmRequest.SERVICE_ID.set(bytes, AT, serviceId);
        CmRequest.ADAPTER_GUID.set(bytes, AT, manager.adapterGuid);
        CmRequest.STARTING_PSN.set(bytes, AT, receivePsn);
        CmRequest.REMOTE_RESPONSE_TIMEOUT.set(bytes, AT, RESPONSE_TIMEOUT);
        CmRequest.LOCAL_RESPONSE_TIMEOUT.set(bytes, AT, RESPONSE_TIMEOUT);
        CmRequest.MAX_RETRIES.set(bytes, AT, MAX_RETRIES);
        insist(State.REQ_SENT, bytes);
    }

    @Override
    public boolean accept(Terms own) {
        if (state != State.REQ_RECEIVED || own.privateData().length > Message.REP.privateBytes()) {
            return false;
        }
        offer(own);
        byte[] bytes = message(Message.REP, own.privateData());
        Messages.putReply(bytes, own);
        CmReply.ADAPTER_GUID.set(bytes, AT, manager.adapterGuid);
        CmReply.STARTING_PSN.set(bytes, AT, receivePsn);
        insist(State.REP_SENT, bytes);
        return true;
    }

    /** The active side's QP is ready. False unless a REP awaits this. */
    public boolean confirm() {
        boolean awaited = state == State.REP_RECEIVED;
        if (awaited) {
            state = State.ESTABLISHED;
            send(message(Message.RTU, NO_DATA));
        }
        return awaited;
    }

    /** The RTU has come, or a packet on the QP, which proves as much. False unless the passive side awaits that. */
    public boolean establish() {
        boolean awaited = state == State.REP_SENT;
        if (awaited) {
            stopRepeating();
            state = State.ESTABLISHED;
            owner.on(CmEvent.ESTABLISHED, 0, Terms.NONE);
        }
        return awaited;
    }

    @Override
    public boolean reject(int reason, byte[] privateData) {
        if (!isBefore(State.ESTABLISHED) || privateData.length > Message.REJ.privateBytes()) {
            return false;
        }
        sendReject(reason, privateData);
        end(state == State.REP_SENT);
        return true;
    }

    /** Starts the end of a connection, or agrees to the peer's. In any other state there is nothing to do. */
    public void disconnect() {
        if (state == State.ESTABLISHED) {
            transaction = manager.newTransaction();
            byte[] bytes = message(Message.DREQ, NO_DATA);
            Cm.REMOTE_QPN.set(bytes, AT, peers.qpn());
            insist(State.DREQ_SENT, bytes);
        } else if (state == State.DREQ_RECEIVED) {
            send(message(Message.DREP, NO_DATA));
            end(true);
        }
    }

    @Override
    public void close() {
        owner = Owner.NOBODY;
        if (!reject(state == State.REQ_SENT ? Cm.REJECT_TIMEOUT : Cm.REJECT_CONSUMER, NO_DATA)) {
            disconnect();
        }
    }

    @Override
    public void drop() {
        state = State.CLOSED;
        super.drop();
    }

    @Override
    void receive(Message message, Mad mad) {
        byte[] bytes = mad.bytes();
        // The peer's id is not known until its REP has come.
        if (state != State.REQ_SENT && Cm.LOCAL_ID.get(bytes, AT) != remoteId) {
            return;
        }
        switch (message) {
            case REQ -> onRepeatedRequest();
            case REP -> onReply(bytes);
            case RTU -> establish();
            case MRA -> onReceipt(bytes);
            case REJ -> onReject(bytes);
            case DREQ -> onDisconnectRequest(mad);
            case DREP -> onDisconnectReply();
            case SIDR_REQ, SIDR_REP -> {}
        }
    }

    /** Once a REP is out, its own timer repeats it. */
    private void onRepeatedRequest() {
        if (state == State.REQ_RECEIVED) {
            askForTime(Cm.OF_REQ);
        } else if (state == State.TIME_WAIT) {
            sendReject(Cm.REJECT_STALE, NO_DATA);
        }
    }

    private void onReply(byte[] bytes) {
        if (state == State.REQ_SENT) {
            stopRepeating();
            state = State.REP_RECEIVED;
            learn(bytes, Messages.termsOfReply(bytes), CmReply.STARTING_PSN.get(bytes, AT));
            owner.on(CmEvent.CONNECT_RESPONSE, 0, peers);
        } else if (state == State.REP_RECEIVED) {
            askForTime(Cm.OF_REP);
        } else if (state == State.ESTABLISHED) {
            send(message(Message.RTU, NO_DATA));
        }
    }

    private void onReceipt(byte[] bytes) {
        if (state == (Cm.ACKNOWLEDGED.get(bytes, AT) == Cm.OF_REQ ? State.REQ_SENT : State.REP_SENT)) {
            waitLonger(timeoutPs(Cm.SERVICE_TIMEOUT.get(bytes, AT)));
        }
    }

    private void onReject(byte[] bytes) {
        if (isBefore(State.DREQ_RECEIVED)) {
            end(!isBefore(State.REP_RECEIVED));
            Terms said = Terms.NONE.withPrivateData(Messages.privateData(Message.REJ, bytes));
            owner.on(CmEvent.REJECTED, Cm.REASON.get(bytes, AT), said);
        }
    }

    private void onDisconnectRequest(Mad mad) {
        if (Cm.REMOTE_QPN.get(mad.bytes(), AT) != ownQpn) {
            return;
        }
        if (state == State.REP_SENT || state == State.ESTABLISHED) {
            // The DREP waits for the owner, whose QP may still be sending.
            stopRepeating();
            state = State.DREQ_RECEIVED;
            transaction = Mad.TRANSACTION.get(mad.bytes(), 0);
            owner.on(CmEvent.DISCONNECTED, 0, Terms.NONE);
        } else if (state == State.DREQ_SENT || state == State.TIME_WAIT) {
            manager.agreeToDisconnect(mad);
            onDisconnectReply();
        }
    }

    private void onDisconnectReply() {
        if (state == State.DREQ_SENT) {
            end(true);
            owner.on(CmEvent.DISCONNECTED, 0, Terms.NONE);
        }
    }

    private void giveUp() {
        boolean wasConnected = state == State.DREQ_SENT;
        end(wasConnected);
        owner.on(wasConnected ? CmEvent.DISCONNECTED : CmEvent.UNREACHABLE, -Errno.ETIMEDOUT, Terms.NONE);
    }

    /** If the QP may have packets in the fabric, it must not be used again until they have died. */
    private void end(boolean mayHaveSent) {
        if (mayHaveSent) {
            stopRepeating();
            state = State.TIME_WAIT;
            timeWait.start(durationPs(path.roundTrip()));
        } else {
            drop();
        }
    }

    private void leaveTimeWait() {
        drop();
        owner.on(CmEvent.TIMEWAIT_EXIT, 0, Terms.NONE);
    }

    private void offer(Terms own) {
        ownQpn = own.qpn();
        maxReads = own.initiatorDepth();
        maxPeerReads = own.responderResources();
    }

    private void learn(byte[] bytes, Terms told, int startingPsn) {
        remoteId = Cm.LOCAL_ID.get(bytes, AT);
        peers = told;
        sendPsn = startingPsn;
        maxReads = told.responderResources();
        maxPeerReads = told.initiatorDepth();
    }

    private void insist(State waiting, byte[] bytes) {
        state = waiting;
        sendUntilAnswered(bytes, timeoutPs(responseTimeout), maxRetries, this::giveUp);
    }

    private void askForTime(int answered) {
        byte[] bytes = message(Message.MRA, NO_DATA);
        Cm.ACKNOWLEDGED.set(bytes, AT, answered);
        Cm.SERVICE_TIMEOUT.set(bytes, AT, SERVICE_TIMEOUT);
        send(bytes);
    }

    private void sendReject(int reason, byte[] privateData) {
        byte[] bytes = message(Message.REJ, privateData);
        int rejected = switch (state) {
            case REQ_RECEIVED, TIME_WAIT -> Cm.OF_REQ;
            case REP_RECEIVED -> Cm.OF_REP;
            default -> Cm.OF_OTHER;
        };
        Cm.REJECTED.set(bytes, AT, rejected);
        Cm.REASON.set(bytes, AT, reason);
        if (reason == Cm.REJECT_TIMEOUT) {
            // The peer's id is unknown, so the peer finds the connection by this and by ours.
            Cm.INFO_BYTES.set(bytes, AT, Long.BYTES);
            Cm.INFO_GUID.set(bytes, AT, manager.adapterGuid);
        }
        send(bytes);
    }

    private byte[] message(Message message, byte[] privateData) {
        return Messages.create(message, transaction, localId, remoteId, privateData);
    }

    private long timeoutPs(int peersTime) {
        return durationPs(peersTime) + durationPs(path.roundTrip());
    }

    private boolean isBefore(State other) {
        return state.compareTo(other) < 0;
    }
}
