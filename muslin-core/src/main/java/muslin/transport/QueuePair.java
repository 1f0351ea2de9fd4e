package muslin.transport;

import static muslin.transport.QpAttributes.has;

import java.util.ArrayList;
import java.util.List;
import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.engine.Timer;
import muslin.wire.Addressing;
import muslin.wire.Bth;
import muslin.wire.Mtu;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import muslin.wire.TimeoutCode;
import org.jspecify.annotations.Nullable;

/** A QP's state, attributes and queues. Its {@link Service} speaks the protocol. */
public final class QueuePair {
    /** Posting a receive rings no doorbell, so a QP in Error looks for new ones: often at first, then less so. */
    private static final long FIRST_SWEEP_PS = 20 * Engine.MICROSECOND;

    private static final long LONGEST_SWEEP_PS = 100 * Engine.MILLISECOND;

    /** For the port's scheduler: whether the QP is waiting for a turn. */
    public boolean awaitsTurn;

    final Transport transport;
    final ProtectionDomain domain;
    final QpJournal journal;
    final SendQueue sendQueue;
    final ReceiveQueue receiveQueue;
    final List<MulticastGroups.Group> groups = new ArrayList<>(0);
    QpAttributes attributes = new QpAttributes();

    private final int number;
    private final QpConfig config;
    private final Timer lateFailure;
    private final Timer sweep;
    private Service service;
    private @Nullable TransportPort port;
    private int portNumber;
    private @Nullable TransportPort arrivalPort;
    private @Nullable Cause errorCause;
    private Cause lateCause = Cause.NONE;
    private long sweepPs;
    private boolean draining;
    private boolean established;
    private boolean awaitsEndOfBatch;

    QueuePair(int number, Transport transport, QpConfig config) {
        this.number = number;
        this.transport = transport;
        this.config = config;
        domain = config.domain();
        journal = new QpJournal(this);
        sendQueue = new SendQueue(this, config.sendRing(), config.sendCompletions(), config.signalAll());
        receiveQueue = new ReceiveQueue(this, config.receiveRing(), config.receiveCompletions());
        lateFailure = new Timer(transport.engine, () -> failFatally(lateCause));
        sweep = new Timer(transport.engine, this::sweepReceives);
        service = newService();
    }

    private Service newService() {
        return switch (config.type()) {
            case RC -> new RcService(this);
            case UC -> new UcService(this);
            case UD -> new UdService(this);
        };
    }

    public int number() {
        return number;
    }

    public QpConfig config() {
        return config;
    }

    public QpConfig.Capacity capacity() {
        return config.capacity();
    }

    public QpState state() {
        return attributes.state;
    }

    /** For reading only. The PSNs are those that were set, not the current ones. */
    public QpAttributes attributes() {
        return attributes;
    }

    public boolean isDraining() {
        return draining;
    }

    public boolean isInGroups() {
        return !groups.isEmpty();
    }

    public TransportPort port() {
        if (port == null || portNumber != attributes.port) {
            port = transport.port(attributes.port);
            portNumber = attributes.port;
        }
        return port;
    }

    public Addressing addressing() {
        return port().address().addressing();
    }

    /** What users call the port at a connection's other end. */
    String peerName() {
        return addressing().nameOf(attributes.route.dlid());
    }

    public void modify(QpAttributes changes, int mask) throws VerbsException {
        QpState from = has(mask, QpAttributes.CURRENT_STATE) ? changes.currentState : state();
        QpState to = has(mask, QpAttributes.STATE) ? changes.state : from;
        VerbsException.require(from == state(), "cur_qp_state is not the QP's state");
        QpTransitions.check(config.type(), from, to, mask);
        changes.checkValues(mask, transport);
        boolean arms = has(mask, QpAttributes.MIGRATION) && changes.migration != QpAttributes.Migration.MIGRATED;
        VerbsException.require(
                !arms || has(mask, QpAttributes.ALTERNATE_PATH) || !attributes.alternateRoute.equals(Route.NONE),
                "the QP has no alternate path to migrate to");
        VerbsException.require(!draining || to == QpState.RESET || to == QpState.ERROR, "the QP is still draining");
        if (to == QpState.RESET) {
            reset();
        } else if (to == QpState.ERROR) {
            fail(null);
        } else {
            boolean wasArmed = attributes.migration == QpAttributes.Migration.ARMED;
            attributes.copy(changes, mask);
            attributes.state = to;
            if (wasArmed && attributes.migration == QpAttributes.Migration.MIGRATED) {
                attributes.takeAlternatePath();
            }
            service.configure(mask);
            draining = from == QpState.READY_TO_SEND && to == QpState.SEND_QUEUE_DRAINED;
            checkDrained();
            if (to.sends()) {
                schedule();
            }
        }
    }

    /** The least mask that takes the QP from its state to the given one. */
    public int attributesNeededFor(QpState next) throws VerbsException {
        return QpAttributes.STATE | QpTransitions.required(config.type(), state(), next);
    }

    /** Send requests have been posted. */
    public void doorbell() {
        if (state().sends()) {
            schedule();
        } else if (state().acceptsSends()) {
            sendQueue.flush();
        }
    }

    public @Nullable Packet pull() {
        return service.pull();
    }

    /** The packet that was pulled last has begun to leave, and will have left at the given time. */
    public void departing(Packet packet, long untilPs) {
        service.departing(packet, untilPs);
    }

    boolean takes(Packet packet) {
        int transportBits = Bth.OPCODE.get(packet.headers, packet.bthAt()) & Opcode.TRANSPORT_MASK;
        return state().receives() && transportBits == config.type().opcodeBits;
    }

    /** Handles a packet addressed to this QP. The caller still owns it. */
    void receive(Packet packet, TransportPort from) {
        if (!takes(packet)) {
            from.counters().increment(TransportCounter.PKT_DROPS);
            if (state() == QpState.ERROR) {
                journal.setback(
                        Journal.Kind.ROUTINE_DROP,
                        packet,
                        errorCause == null
                                ? Cause.of("the program had moved QP %#x to Error", number)
                                : Cause.of("QP %#x is in Error: %s", number, errorCause));
            } else {
                journal.dropped(
                        packet,
                        state().receives()
                                ? Cause.of("QP %#x is of type %s, and the sender's is not", number, config.type())
                                : Cause.of(
                                        "QP %#x is still in %s, and takes packets only from RTR on", number, state()));
            }
        } else if (PathCheck.admits(this, packet, from)) {
            if (!established && state() == QpState.READY_TO_RECEIVE && config.type() != QpType.UD) {
                established = true;
                raise(AsyncEvent.COMM_EST);
            }
            arrivalPort = from;
            service.receive(packet);
        }
    }

    public void endBatch() {
        awaitsEndOfBatch = false;
        service.endBatch();
    }

    void callAtEndOfBatch() {
        if (!awaitsEndOfBatch) {
            awaitsEndOfBatch = true;
            arrivalPort().callAtEndOfBatch(this);
        }
    }

    /** The port whose packet is being handled. */
    TransportPort arrivalPort() {
        return arrivalPort != null ? arrivalPort : port();
    }

    void schedule() {
        if (!awaitsTurn) {
            port().schedule(this);
        }
    }

    void count(TransportCounter counter) {
        port().counters().increment(counter);
    }

    void raise(AsyncEvent event) {
        config.events().accept(event);
    }

    /** A packet with this QP's addresses, partition and migration state. */
    Packet newPacket(Opcode opcode, int psn, int payloadBytes, Route route, int peerQpn) {
        Packet packet =
                transport.packets.take(opcode.code() | config.type().opcodeBits, route.global() != null, payloadBytes);
        PortAddress address = port().address();
        address.address(packet, route);
        packet.sourceQpn = number;
        int at = packet.bthAt();
        Bth.MIGRATED.set(packet.headers, at, attributes.migration == QpAttributes.Migration.MIGRATED);
        Bth.PKEY.set(packet.headers, at, address.pkey(attributes.pkeyIndex));
        Bth.DESTINATION_QPN.set(packet.headers, at, peerQpn);
        Bth.PSN.set(packet.headers, at, psn);
        return packet;
    }

    Packet newPacket(Opcode opcode, int psn, int payloadBytes) {
        return newPacket(opcode, psn, payloadBytes, attributes.route, attributes.peerQpn);
    }

    /** An unreliable request completes before its packets arrive, and the program may then reuse its buffer. */
    @Nullable
    Packet withOwnPayload(Packet packet, SendRequest request) {
        if (request.buffer.isRegistered() && packet.fetchPayload()) {
            return packet;
        }
        packet.release();
        request.refuse(
                Status.LOC_PROT_ERR, request.buffer.isRegistered() ? ScatterList.UNREADABLE : ScatterList.DEREGISTERED);
        return null;
    }

    /** On an unreliable QP a failed request stops the send queue alone. */
    void finishUnreliably(SendRequest request) {
        sendQueue.retire(request, request.status);
        sendQueue.publishRetired();
        checkDrained();
        if (request.status != Status.SUCCESS) {
            errorCause = request.cause;
            attributes.state = QpState.SEND_QUEUE_ERROR;
            sendQueue.flush();
        }
    }

    /** Null unless the connection leads to another machine. */
    @Nullable
    RealPeers realPeers() {
        return transport.realPeers == null || port().address().owns(attributes.route.dlid())
                ? null
                : transport.realPeers;
    }

    long ackTimeoutPs() {
        return TimeoutCode.durationPs(
                realPeers() == null ? attributes.timeout : Math.max(attributes.timeout, RealPeers.LEAST_TIMEOUT));
    }

    int mtuBytes() {
        return Math.min(Mtu.bytes(attributes.mtuCode), Mtu.MAX_CONNECTED_BYTES);
    }

    Cause mtuMismatch(int payloadBytes) {
        return Cause.of(
                "the two sides disagree on the MTU: a packet has %d bytes, and the path_mtu of QP %#x is %d",
                payloadBytes, number, mtuBytes());
    }

    /** Why the QP is in Error or SQE; null if the program asked for that. */
    @Nullable
    Cause errorCause() {
        return errorCause;
    }

    Service service() {
        return service;
    }

    /** Journals a request that gets no further, once. */
    void noteStall() {
        SendRequest oldest = sendQueue.oldest();
        Cause stall = oldest == null || oldest.stallNoted ? null : service.stall();
        if (oldest != null && stall != null) {
            oldest.stallNoted = true;
            journal.add(Journal.Kind.STALL, stall);
        }
    }

    /** How many packets, and so PSNs, a message takes. */
    int packetsFor(int bytes) {
        return Math.max(1, Math.ceilDiv(bytes, mtuBytes()));
    }

    void migrate() {
        attributes.takeAlternatePath();
        raise(AsyncEvent.PATH_MIG);
    }

    void checkDrained() {
        if (draining && !service.isSending()) {
            draining = false;
            if (attributes.drainedEvent) {
                raise(AsyncEvent.SQ_DRAINED);
            }
        }
    }

    /** The one way into the Error state. The cause is null if the program asks for it. */
    void fail(@Nullable Cause cause) {
        transport.dma.flush();
        boolean entering = state() != QpState.ERROR;
        if (entering) {
            errorCause = cause;
        }
        if (cause == null) {
            noteStall();
        }
        attributes.state = QpState.ERROR;
        draining = false;
        service.stopRequests();
        sendQueue.flush();
        if (!receiveQueue.isShared()) {
            sweepPs = FIRST_SWEEP_PS;
            sweepReceives();
        } else if (entering) {
            receiveQueue.flush();
            transport.dma.then(() -> raise(AsyncEvent.QP_LAST_WQE_REACHED));
        }
    }

    /** For failures found while completions are being reported, when the queues must not change. */
    void failSoon(Cause cause) {
        lateCause = cause;
        lateFailure.start(0);
    }

    /** Fails the QP for a reason that no completion of its own gives. */
    public void failFatally(Cause cause) {
        if (state() != QpState.ERROR) {
            journal.add(Journal.Kind.ERROR, Cause.of("the QP went to Error with IBV_EVENT_QP_FATAL: %s", cause));
            fail(cause);
            raise(AsyncEvent.QP_FATAL);
        }
    }

    private void sweepReceives() {
        sweepPs = receiveQueue.posted() > 0 ? FIRST_SWEEP_PS : Math.min(2 * sweepPs, LONGEST_SWEEP_PS);
        receiveQueue.flush();
        sweep.start(sweepPs);
    }

    /** Also the last thing that happens to a QP. */
    void reset() {
        transport.dma.flush();
        noteStall();
        errorCause = null;
        service.close();
        lateFailure.cancel();
        sweep.cancel();
        sendQueue.reset();
        receiveQueue.reset();
        attributes = new QpAttributes();
        draining = false;
        established = false;
        service = newService();
    }
}
