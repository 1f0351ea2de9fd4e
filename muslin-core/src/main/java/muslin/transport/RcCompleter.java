package muslin.transport;

import static java.util.Objects.requireNonNull;

import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.wire.Aeth;
import muslin.wire.AtomicAckEth;
import muslin.wire.Bth;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.Psn;
import org.jspecify.annotations.Nullable;

/** The requester's ear: turns responses and silence into completions and restarts. */
final class RcCompleter {
    private static final int ENDLESS_RNR_RETRIES = 7;

    final RcTrouble trouble;

    private final QueuePair qp;
    private final SendQueue queue;
    private final RcRequester requester;
    private final Timer ackTimer;
    private final Timer rnrTimer;
    private final Timer delayedCompletion;
    private final byte[] atomicResult = new byte[Long.BYTES];

    /** The highest PSN that the peer has confirmed. */
    private int confirmedPsn;

    private boolean hasProgressed;
    private int retries;
    private int rnrRetries;

    /** A response went missing: later ones are ignored until it has been sent again. */
    private boolean awaitsMissing;

    private boolean restartsAfterBatch;
    private int leavingPsn;
    private long leavingUntilPs;

    RcCompleter(QueuePair qp, RcRequester requester) {
        this.qp = qp;
        this.requester = requester;
        queue = qp.sendQueue;
        trouble = new RcTrouble(qp);
        Engine engine = qp.transport.engine;
        ackTimer = new Timer(engine, this::timeOut);
        rnrTimer = new Timer(engine, qp::schedule);
        delayedCompletion = new Timer(engine, queue::publishRetired);
        leavingUntilPs = engine.nowPs();
    }

    void startAt(int psn) {
        confirmedPsn = Psn.add(psn, -1);
        trouble.startAt(psn);
        refillBudgets();
    }

    int unackedPsn() {
        return Psn.add(confirmedPsn, 1);
    }

    boolean holdsRequests() {
        return restartsAfterBatch || rnrTimer.isRunning();
    }

    void departing(Packet packet, long untilPs) {
        leavingPsn = packet.psn();
        leavingUntilPs = untilPs;
        if (Bth.ACK_REQUEST.isSet(packet.headers, packet.bthAt()) && !ackTimer.isRunning()) {
            restartTimer();
        }
    }

    void receive(Packet packet) {
        Opcode opcode = packet.opcode();
        int psn = packet.psn();
        int ahead = Psn.distance(confirmedPsn, psn);
        if (ahead == 0 && opcode == Opcode.ACKNOWLEDGE && kindOf(packet) == Aeth.ACK) {
            takeCredits(packet);
            qp.schedule();
        }
        if (ahead <= 0 || !requester.hasStarted(psn)) {
            if (!hasProgressed && opcode == Opcode.ACKNOWLEDGE) {
                trouble.peerExpects(kindOf(packet) == Aeth.ACK ? Psn.add(psn, 1) : psn);
            }
            return;
        }
        if ((awaitsMissing && ahead != 1) || packet.isStale()) {
            return;
        }
        hasProgressed = true;
        awaitsMissing = false;
        if (opcode.kind() == Opcode.Kind.READ_RESPONSE) {
            receiveReadData(packet, opcode, psn);
        } else if (kindOf(packet) == Aeth.ACK) {
            receiveAck(packet, opcode, psn);
        } else {
            receiveNak(Aeth.SYNDROME.get(packet.headers, packet.extensionAt()), psn);
        }
        qp.checkDrained();
        qp.schedule();
    }

    private static int kindOf(Packet packet) {
        return Aeth.SYNDROME.get(packet.headers, packet.extensionAt()) & Aeth.KIND_MASK;
    }

    private void receiveAck(Packet packet, Opcode opcode, int psn) {
        boolean atomic = opcode == Opcode.ATOMIC_ACKNOWLEDGE;
        if (!confirmThrough(atomic ? Psn.add(psn, -1) : psn)) {
            return;
        }
        if (atomic) {
            SendRequest request = requireNonNull(queue.oldest());
            if (request.operation == Operation.COMPARE_SWAP || request.operation == Operation.FETCH_ADD) {
                int at = packet.extensionAt() + Aeth.LAYOUT.bytes();
                HostWord.set(atomicResult, AtomicAckEth.ORIGINAL.get(packet.headers, at));
                if (!isWritable(request)) {
                    return;
                }
                qp.transport.dma.place(queue.results, atomicResult, 0, Long.BYTES, request.buffer, 0, true);
                complete(request);
            } else if (!confirmThrough(psn)) {
                return;
            }
        }
        acceptAeth(packet);
        progress();
    }

    private void receiveReadData(Packet packet, Opcode opcode, int psn) {
        if (!opcode.startsMessage() && Psn.distance(confirmedPsn, psn) != 1) {
            qp.count(TransportCounter.RDMA_SEQ);
            completeUnfetching(Psn.add(psn, -1));
            restartAfterBatch();
            return;
        }
        if (!confirmThrough(Psn.add(psn, -1))) {
            return;
        }
        SendRequest request = requireNonNull(queue.oldest());
        int offset = Psn.distance(request.firstPsn, psn) * qp.mtuBytes();
        boolean last = psn == request.lastPsn;
        boolean endsAnswer = psn == requester.lastPsnOfPart(request, psn);
        // An atomic write is answered like an empty read.
        int bytes = request.operation == Operation.READ ? request.length : 0;
        if (request.operation != Operation.READ && request.operation != Operation.ATOMIC_WRITE) {
            fail(Status.LOC_QP_OP_ERR, Cause.of("the peer answered it with read data"));
        } else if (opcode.endsMessage() != endsAnswer
                || packet.payloadBytes() != (last ? bytes - offset : qp.mtuBytes())) {
            fail(Status.LOC_LEN_ERR, qp.mtuMismatch(packet.payloadBytes()));
        } else if (isWritable(request)) {
            qp.transport.dma.place(queue.results, packet, request.buffer, offset, last);
            confirmedPsn = psn;
            if (last) {
                complete(request);
            } else if (endsAnswer) {
                requester.forgetPart(request);
            }
            if (opcode != Opcode.READ_RESPONSE_MIDDLE) {
                acceptAeth(packet);
            }
            progress();
        }
    }

    private boolean isWritable(SendRequest request) {
        boolean registered = request.buffer.isRegistered();
        if (!registered) {
            fail(Status.LOC_PROT_ERR, ScatterList.DEREGISTERED);
        }
        return registered;
    }

    private void receiveNak(int syndrome, int psn) {
        int kind = syndrome & Aeth.KIND_MASK;
        boolean known = kind == Aeth.RNR_NAK || (kind == Aeth.NAK && syndrome <= Aeth.NAK_OPERATION);
        if (!known || !confirmThrough(Psn.add(psn, -1))) {
            return;
        }
        requester.skipTo(psn);
        if (kind == Aeth.RNR_NAK) {
            waitForReceiver(syndrome & Aeth.VALUE_MASK);
        } else if (syndrome == Aeth.NAK_SEQUENCE) {
            qp.count(TransportCounter.SEQ_NAKS);
            restart(false);
            refillBudgets();
        } else {
            qp.count(TransportCounter.OTHER_NAKS);
            fail(
                    switch (syndrome) {
                        case Aeth.NAK_INVALID_REQUEST -> Status.REM_INV_REQ_ERR;
                        case Aeth.NAK_ACCESS -> Status.REM_ACCESS_ERR;
                        default -> Status.REM_OP_ERR;
                    });
        }
    }

    private void waitForReceiver(int delayCode) {
        qp.count(TransportCounter.RNR_NAKS);
        if (rnrTimer.isRunning()) {
            return;
        }
        if (rnrRetries == 0) {
            fail(Status.RNR_RETRY_EXC_ERR);
            return;
        }
        if (rnrRetries != ENDLESS_RNR_RETRIES) {
            rnrRetries--;
        }
        qp.noteStall();
        rewind(unconfirmedPackets(), false);
        rnrTimer.start(Aeth.rnrDelayPs(delayCode));
    }

    /** False if that would pass a read or an atomic, which is an implicit NAK of its response. */
    private boolean confirmThrough(int psn) {
        if (psn == confirmedPsn) {
            return true;
        }
        SendRequest blocker = completeUnfetching(psn);
        if (blocker != null && blocker.operation.fetches() && Psn.distance(blocker.firstPsn, psn) >= 0) {
            restartAfterBatch();
            return false;
        }
        confirmedPsn = psn;
        return true;
    }

    /** Completes the sends and writes that end by the PSN, and returns the request that stopped it. */
    private @Nullable SendRequest completeUnfetching(int psn) {
        SendRequest request = queue.oldest();
        while (request != null
                && request.started
                && !request.operation.fetches()
                && Psn.distance(request.lastPsn, psn) >= 0) {
            complete(request);
            request = queue.oldest();
        }
        return request;
    }

    private void complete(SendRequest request) {
        confirmedPsn = request.lastPsn;
        requester.forget(request);
        queue.retire(request, Status.SUCCESS);
        long leavingPs = leavingUntilPs - qp.transport.engine.nowPs();
        boolean stillLeaving = leavingPs > 0
                && Psn.distance(request.firstPsn, leavingPsn) >= 0
                && Psn.distance(leavingPsn, request.lastPsn) >= 0;
        if (stillLeaving) {
            delayedCompletion.start(leavingPs);
        }
        if (delayedCompletion.isRunning()) {
            qp.count(TransportCounter.RC_DELAYED_COMP);
        } else {
            queue.publishRetired();
        }
    }

    private void acceptAeth(Packet packet) {
        qp.count(TransportCounter.RC_ACKS);
        takeCredits(packet);
        refillBudgets();
    }

    private void takeCredits(Packet packet) {
        int at = packet.extensionAt();
        requester.grantCredits(
                Aeth.SYNDROME.get(packet.headers, at) & Aeth.VALUE_MASK, Aeth.MSN.get(packet.headers, at));
    }

    private void progress() {
        trouble.progressed();
        retries = qp.attributes.retryCount;
        requester.skipTo(Psn.add(confirmedPsn, 1));
        restartTimer();
    }

    private void refillBudgets() {
        retries = qp.attributes.retryCount;
        rnrRetries = qp.attributes.rnrRetry;
    }

    private int unconfirmedPackets() {
        return Math.max(0, Psn.distance(confirmedPsn, requester.nextPsn()) - 1);
    }

    private void restartTimer() {
        if (qp.attributes.timeout != 0 && unconfirmedPackets() > 0) {
            ackTimer.start(qp.ackTimeoutPs());
        } else {
            ackTimer.stop();
        }
    }

    private void timeOut() {
        qp.count(TransportCounter.RC_TIMEOUTS);
        SendRequest oldest = queue.oldest();
        if (oldest != null) {
            trouble.timedOut(oldest);
        }
        restart(true);
    }

    private void restartAfterBatch() {
        awaitsMissing = true;
        restartsAfterBatch = true;
        qp.callAtEndOfBatch();
        restart(false);
    }

    void endBatch() {
        if (restartsAfterBatch) {
            restartsAfterBatch = false;
            qp.schedule();
        }
    }

    /** Resends everything unconfirmed, at the price of one retry. */
    private void restart(boolean asProbe) {
        SendRequest oldest = queue.oldest();
        if (oldest == null) {
            return;
        }
        if (retries > 0) {
            retries--;
        } else if (qp.attributes.migration == QpAttributes.Migration.ARMED) {
            qp.migrate();
            retries = qp.attributes.retryCount;
        } else {
            fail(Status.RETRY_EXC_ERR);
            return;
        }
        requester.noteLoss();
        rewind(oldest.operation == Operation.READ ? 1 : unconfirmedPackets(), asProbe);
        qp.schedule();
    }

    private void rewind(int resends, boolean asProbe) {
        qp.port().counters().add(TransportCounter.RC_RESENDS, resends);
        requester.rewindTo(Psn.add(confirmedPsn, 1), asProbe);
        ackTimer.stop();
    }

    private void fail(Status status) {
        fail(status, trouble.of(requireNonNull(queue.oldest()), status));
    }

    /** Fails the oldest request, unless a delayed completion is pending: then the timer brings the matter up again. */
    private void fail(Status status, Cause cause) {
        if (delayedCompletion.isRunning()) {
            requester.skipTo(Psn.add(confirmedPsn, 1));
            restartTimer();
        } else {
            SendRequest oldest = requireNonNull(queue.oldest());
            oldest.cause = cause;
            queue.retire(oldest, status);
            qp.fail(cause);
        }
    }

    void stop() {
        ackTimer.cancel();
        rnrTimer.cancel();
        delayedCompletion.cancel();
    }
}
