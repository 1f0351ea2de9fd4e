package muslin.transport;

import muslin.engine.Cause;
import muslin.wire.Aeth;
import muslin.wire.AtomicEth;
import muslin.wire.Bth;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.Psn;
import muslin.wire.Reth;
import org.jspecify.annotations.Nullable;

/** Turns send requests into packets. A packet follows from its PSN alone, so resending is only moving the cursor. */
final class RcRequester {
    private static final int ACK_REQUEST_INTERVAL = 16;

    /** With the longest message on top, the PSNs in use still span under half of their space. */
    private static final int WINDOW_PSNS = 1 << 22;

    private final QueuePair qp;

    /** The request that holds {@link #nextPsn}, or null if every fetched request has been sent. */
    private @Nullable SendRequest current;

    /** Null where link credits hold the QP back. */
    private SendWindow.@Nullable Share window;

    private int readPartPackets = WINDOW_PSNS;
    private int nextPsn;
    private int unassignedPsn;
    private int unstartedPsn;
    private int messages;
    private int creditLimit;
    private boolean unlimitedCredits;
    private boolean awaitsCredits;
    private int readsInFlight;

    /** After a timeout one packet goes out, and then nothing until the peer answers. */
    private boolean probing;

    private boolean probeSent;

    RcRequester(QueuePair qp) {
        this.qp = qp;
    }

    void startAt(int psn) {
        nextPsn = psn;
        unassignedPsn = psn;
        unstartedPsn = psn;
        RealPeers peers = qp.realPeers();
        if (peers != null) {
            SendWindow shared = peers.windowTo(qp.attributes.route.dlid());
            window = shared.new Share(qp, psn);
            readPartPackets = shared.readPartPackets();
        }
    }

    int nextPsn() {
        return nextPsn;
    }

    /** A request that is faulty or waiting has PSNs too, but no response may speak for it. */
    boolean hasStarted(int psn) {
        return Psn.distance(psn, unstartedPsn) > 0;
    }

    @Nullable
    Packet pull() {
        SendRequest request = probeSent ? null : current != null ? current : fetch();
        while (request != null && request.operation.isLocal() && executeLocally(request)) {
            request = fetch();
        }
        if (request == null || !isSound(request) || request.operation.isLocal() || !mayGo(request)) {
            return null;
        }
        if (window != null && !window.admits(nextPsn, packetsToAnswer(request))) {
            return null;
        }
        if (!request.started) {
            request.started = true;
            request.startedPs = qp.transport.engine.nowPs();
            unstartedPsn = Psn.add(request.lastPsn, 1);
            creditLimit = Psn.add(creditLimit, request.operation.consumesReceive() ? 0 : messagesOf(request));
        }
        int index = Psn.distance(request.firstPsn, nextPsn);
        boolean fetches = request.operation.fetches();
        int lastPsn = fetches ? lastPsnOfPart(request, nextPsn) : nextPsn;
        boolean last = lastPsn == request.lastPsn;
        Packet packet = switch (request.operation.kind) {
            case READ -> readRequest(request, index, lastPsn);
            case ATOMIC -> atomicRequest(request);
            default -> request.segment(index, nextPsn);
        };
        Bth.ACK_REQUEST.set(
                packet.headers,
                packet.bthAt(),
                last || fetches || probing || (index > 0 && index % ACK_REQUEST_INTERVAL == 0));
        probeSent = probing;
        if (fetches) {
            request.awaitedAnswers++;
            readsInFlight++;
        }
        nextPsn = Psn.add(lastPsn, 1);
        current = last ? request.next : request;
        return packet;
    }

    /** The last PSN of the answer, to a read or an atomic, that has the given one. */
    int lastPsnOfPart(SendRequest request, int psn) {
        int rest = Psn.distance(psn, request.lastPsn);
        return window == null
                ? request.lastPsn
                : Psn.add(
                        psn,
                        Math.min(rest, readPartPackets - 1 - Psn.distance(request.firstPsn, psn) % readPartPackets));
    }

    /** To the responder, each part of a read is a message. */
    private int messagesOf(SendRequest request) {
        return request.operation == Operation.READ
                ? Psn.distance(request.firstPsn, request.lastPsn) / readPartPackets + 1
                : 1;
    }

    /** From the next packet to the first that earns an answer, or to the end of that answer. */
    private int packetsToAnswer(SendRequest request) {
        if (request.operation.fetches()) {
            return Psn.distance(nextPsn, lastPsnOfPart(request, nextPsn)) + 1;
        }
        int index = Psn.distance(request.firstPsn, nextPsn);
        int toAckRequest = index == 0 ? ACK_REQUEST_INTERVAL : Math.floorMod(-index, ACK_REQUEST_INTERVAL);
        return probing ? 1 : Math.min(toAckRequest, Psn.distance(nextPsn, request.lastPsn)) + 1;
    }

    /** A request that sends nothing waits for those before it, and holds back those after it. */
    private boolean executeLocally(SendRequest request) {
        if (!request.equals(qp.sendQueue.oldest()) || qp.state() != QpState.READY_TO_SEND) {
            return false;
        }
        if (request.status == Status.SUCCESS) {
            qp.transport.keys().execute(request);
        }
        if (request.status != Status.SUCCESS) {
            return false;
        }
        current = null;
        qp.sendQueue.retire(request, Status.SUCCESS);
        qp.sendQueue.publishRetired();
        return true;
    }

    private @Nullable SendRequest fetch() {
        SendRequest oldest = qp.sendQueue.oldest();
        boolean windowFull = oldest != null && Psn.distance(oldest.firstPsn, unassignedPsn) >= WINDOW_PSNS;
        SendRequest request = windowFull ? null : qp.sendQueue.fetch();
        if (request != null) {
            request.measure(Limits.MESSAGE_BYTES);
            Operation operation = request.operation;
            request.startedPs = qp.transport.engine.nowPs();
            if (operation == Operation.UNKNOWN) {
                request.refuseOperation();
            } else if (operation.fetches() && qp.attributes.maxReads == 0) {
                request.refuse(
                        Status.LOC_QP_OP_ERR, Cause.of("the QP's max_rd_atomic is 0, which allows no read or atomic"));
            } else if (operation.kind == Opcode.Kind.ATOMIC && request.length < Long.BYTES) {
                request.refuse(
                        Status.LOC_LEN_ERR,
                        Cause.of("its buffer has %d bytes, and an atomic brings back 8", request.length));
            }
            int packets =
                    operation.isLocal() ? 0 : operation.kind == Opcode.Kind.ATOMIC ? 1 : qp.packetsFor(request.length);
            request.firstPsn = unassignedPsn;
            request.lastPsn = Psn.add(unassignedPsn, packets - 1);
            unassignedPsn = Psn.add(unassignedPsn, packets);
            messages = Psn.add(messages, operation.isLocal() ? 0 : messagesOf(request));
            request.messageNumber = messages;
            current = request;
        }
        return request;
    }

    /** A faulty request lets those before it finish, and then fails the QP. */
    @SuppressWarnings("ReferenceEquality")
    private boolean isSound(SendRequest request) {
        if (request.buffer.unreadable || !request.buffer.isRegistered()) {
            request.refuse(
                    Status.LOC_PROT_ERR, request.buffer.unreadable ? ScatterList.UNREADABLE : ScatterList.DEREGISTERED);
        }
        if (request.status == Status.SUCCESS) {
            return true;
        }
        if (request == qp.sendQueue.oldest()) {
            qp.sendQueue.retire(request, request.status);
            qp.fail(request.cause);
        }
        return false;
    }

    private boolean mayGo(SendRequest request) {
        if (request.operation.fetches() && readsInFlight >= qp.attributes.maxReads) {
            return false;
        }
        if (request.started) {
            return true;
        }
        if (qp.state() == QpState.SEND_QUEUE_DRAINED || (request.fenced && readsInFlight > 0)) {
            return false;
        }
        if (request.fenced) {
            qp.transport.dma.settle(qp.sendQueue.results);
            if (qp.sendQueue.results.broken) {
                return false;
            }
        }
        boolean lacksCredits = request.operation.consumesReceive()
                && !unlimitedCredits
                && Psn.distance(creditLimit, request.messageNumber) > 1;
        if (lacksCredits && !awaitsCredits) {
            qp.count(TransportCounter.RC_CRWAITS);
        }
        awaitsCredits = lacksCredits;
        return !lacksCredits;
    }

    private Packet readRequest(SendRequest request, int index, int lastPsn) {
        Packet packet = qp.newPacket(Opcode.READ_REQUEST, nextPsn, 0);
        request.putReth(packet, index * qp.mtuBytes());
        if (lastPsn != request.lastPsn) {
            Reth.LENGTH.set(packet.headers, packet.extensionAt(), (Psn.distance(nextPsn, lastPsn) + 1) * qp.mtuBytes());
        }
        return packet;
    }

    private Packet atomicRequest(SendRequest request) {
        if (request.operation == Operation.ATOMIC_WRITE) {
            Packet packet = qp.newPacket(Opcode.ATOMIC_WRITE, nextPsn, Long.BYTES);
            request.putReth(packet, 0);
            request.load(packet, 0);
            return packet;
        }
        boolean swaps = request.operation == Operation.COMPARE_SWAP;
        Packet packet = qp.newPacket(swaps ? Opcode.COMPARE_SWAP : Opcode.FETCH_ADD, nextPsn, 0);
        int at = packet.extensionAt();
        AtomicEth.ADDRESS.set(packet.headers, at, request.remoteAddress);
        AtomicEth.RKEY.set(packet.headers, at, request.remoteKey);
        AtomicEth.SWAP_OR_ADD.set(packet.headers, at, swaps ? request.swap : request.compareOrAdd);
        AtomicEth.COMPARE.set(packet.headers, at, swaps ? request.compareOrAdd : 0);
        return packet;
    }

    void grantCredits(int code, int msn) {
        unlimitedCredits |= code == Aeth.UNLIMITED_CREDITS;
        int offered = Psn.add(msn, Aeth.credits(code));
        if (Psn.distance(creditLimit, offered) > 0) {
            creditLimit = offered;
        }
    }

    /** The request needs no more responses. */
    void forget(SendRequest request) {
        readsInFlight -= request.awaitedAnswers;
        request.awaitedAnswers = 0;
    }

    /** One part of the read has been answered. */
    void forgetPart(SendRequest request) {
        if (request.awaitedAnswers > 0) {
            request.awaitedAnswers--;
            readsInFlight--;
        }
    }

    void noteLoss() {
        if (window != null) {
            window.noteLoss();
        }
    }

    void stop() {
        if (window != null) {
            window.abandon(nextPsn);
        }
    }

    /** The peer has answered. Whatever lies before the PSN is confirmed and need not be sent again. */
    void skipTo(int psn) {
        probing = false;
        probeSent = false;
        if (Psn.distance(nextPsn, psn) > 0) {
            rewindTo(psn, false);
        } else if (window != null) {
            window.confirm(psn);
        }
    }

    /** Goes on from the PSN, which is the first that is not confirmed. */
    void rewindTo(int psn, boolean asProbe) {
        nextPsn = psn;
        if (window != null) {
            window.abandon(psn);
        }
        current = qp.sendQueue.oldest();
        probing = asProbe;
        probeSent = false;
        for (SendRequest request = current; request != null && readsInFlight > 0; request = request.next) {
            forget(request);
        }
    }
}
