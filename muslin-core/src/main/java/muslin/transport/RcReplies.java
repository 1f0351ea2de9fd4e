package muslin.transport;

import java.util.ArrayList;
import java.util.List;
import muslin.wire.Aeth;
import muslin.wire.AtomicAckEth;
import muslin.wire.Bth;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.Psn;
import muslin.wire.Reth;
import org.jspecify.annotations.Nullable;

/** What the responder owes the peer: acknowledgements, and the answers to the last reads and atomics. */
final class RcReplies {
    private static final int REMEMBERED = Limits.READS_IN_FLIGHT;
    private static final int NONE = -1;

    /** A remembered read or atomic. */
    private static final class Answer {
        final ScatterList data;
        Opcode request = Opcode.UNKNOWN;
        int firstPsn;
        int lastPsn;
        long original;

        /** The PSN that the response, or its repetition, starts at. */
        int startPsn;

        int nextPsn;
        boolean due;
        boolean everSent;

        Answer(ProtectionDomain domain) {
            data = new ScatterList(domain);
        }
    }

    private final QueuePair qp;

    /** Oldest first. */
    private final List<Answer> answers = new ArrayList<>(0);

    /** For checking the key of a repeated read without disturbing its answer. */
    private final ScatterList trial;

    private int dueAnswers;
    private int msn;
    private int queuedSyndrome = NONE;
    private int queuedPsn;
    private long leavingUntilPs;
    private long leavingForPs;
    private boolean owesBecn;

    RcReplies(QueuePair qp) {
        this.qp = qp;
        trial = new ScatterList(qp.domain);
    }

    /** Also forgets answers that are half a PSN cycle old, before their PSNs come round again. */
    void countMessage(int psn) {
        msn = Psn.add(msn, 1);
        while (dueAnswers == 0 && !answers.isEmpty() && Psn.distance(answers.getFirst().firstPsn, psn) < 0) {
            answers.removeFirst().data.clear();
        }
    }

    /** Whether another read or atomic would push out one that is still unanswered. */
    boolean isFull() {
        return answers.size() == REMEMBERED && !answers.getFirst().everSent;
    }

    /** The next reply carries a BECN. */
    void reportCongestion() {
        owesBecn = true;
    }

    private Packet newReply(Opcode opcode, int psn, int payloadBytes) {
        Packet packet = qp.newPacket(opcode, psn, payloadBytes);
        if (owesBecn) {
            owesBecn = false;
            Bth.BECN.set(packet.headers, packet.bthAt(), true);
        }
        return packet;
    }

    void acknowledge(int syndrome, int psn) {
        boolean behindResponse = dueAnswers > 0
                || queuedSyndrome != NONE
                || qp.transport.engine.leftPs(leavingUntilPs, leavingForPs) > 0;
        if (!behindResponse && qp.port().hasSendBuffer()) {
            qp.port().sendAtOnce(withAeth(newReply(Opcode.ACKNOWLEDGE, psn, 0), syndrome));
        } else {
            qp.count(TransportCounter.RC_QACKS);
            queuedSyndrome = syndrome;
            queuedPsn = psn;
            qp.schedule();
        }
    }

    /** Takes on a read that has passed its checks, and returns how many PSNs its response takes. */
    int answerRead(Packet request) {
        int packets = qp.packetsFor(Reth.LENGTH.get(request.headers, request.extensionAt()));
        point(remember(request, packets).data, request, 0);
        return packets;
    }

    void answerAtomic(Packet request, long original) {
        remember(request, 1).original = original;
    }

    private Answer remember(Packet request, int packets) {
        Answer answer = answers.size() == REMEMBERED ? answers.removeFirst() : new Answer(qp.domain);
        answers.add(answer);
        answer.data.clear();
        answer.request = request.opcode();
        answer.firstPsn = request.psn();
        answer.lastPsn = Psn.add(request.psn(), packets - 1);
        answer.everSent = false;
        makeDue(answer, request.psn());
        countMessage(request.psn());
        return answer;
    }

    /** Aims the list at the whole of a read, given the request for its part from the offset on. */
    private boolean point(ScatterList list, Packet request, long offset) {
        int at = request.extensionAt();
        list.clear();
        return list.add(
                qp.transport.keys().remote(Reth.RKEY.get(request.headers, at), qp),
                Reth.ADDRESS.get(request.headers, at) - offset,
                Reth.LENGTH.read(request.headers, at) + offset,
                Access.REMOTE_READ);
    }

    private void makeDue(Answer answer, int fromPsn) {
        dueAnswers += answer.due ? 0 : 1;
        answer.due = true;
        answer.startPsn = fromPsn;
        answer.nextPsn = fromPsn;
        qp.schedule();
    }

    /** Returns whether the duplicate earned a reply. */
    boolean answerDuplicate(Packet packet, int expectedPsn) {
        int psn = packet.psn();
        // Counted back from the expected PSN, since a remembered request may be over half a PSN cycle old.
        int index = answers.size();
        while (index > 0 && age(answers.get(index - 1).lastPsn, expectedPsn) <= age(psn, expectedPsn)) {
            index--;
        }
        Answer holderOrNext = index < answers.size() ? answers.get(index) : null;
        if (packet.opcode() == Opcode.READ_REQUEST) {
            return holderOrNext != null && repeatRead(holderOrNext, packet);
        }
        if (dueAnswers > 0 && firstDue() < index) {
            return false;
        }
        if (packet.opcode().kind() == Opcode.Kind.ATOMIC) {
            if (holderOrNext == null || holderOrNext.firstPsn != psn || holderOrNext.request != packet.opcode()) {
                return false;
            }
            makeDue(holderOrNext, psn);
        } else if (!Bth.ACK_REQUEST.isSet(packet.headers, packet.bthAt())) {
            return false;
        } else if (holderOrNext != null && dueAnswers > 0) {
            makeDue(holderOrNext, holderOrNext.firstPsn);
        } else {
            acknowledge(Aeth.ACK, Psn.add(holderOrNext == null ? expectedPsn : holderOrNext.firstPsn, -1));
        }
        return true;
    }

    private static int age(int psn, int expectedPsn) {
        return (expectedPsn - psn) & Psn.MASK;
    }

    private boolean repeatRead(Answer read, Packet request) {
        long offset = (long) Psn.distance(read.firstPsn, request.psn()) * qp.mtuBytes();
        boolean same = read.request == Opcode.READ_REQUEST
                && offset >= 0
                && offset + Reth.LENGTH.read(request.headers, request.extensionAt()) == read.data.length()
                && read.data.isRegistered()
                && point(trial, request, offset);
        if (same) {
            qp.transport.dma.settle(qp.receiveQueue.arrivals);
            makeDue(read, request.psn());
        }
        return same;
    }

    private int firstDue() {
        int index = 0;
        while (!answers.get(index).due) {
            index++;
        }
        return index;
    }

    @Nullable
    Packet pull() {
        while (dueAnswers > 0) {
            int index = firstDue();
            Answer answer = answers.get(index);
            Packet packet = (answer.request == Opcode.READ_REQUEST || answer.request == Opcode.ATOMIC_WRITE)
                    ? readData(answer)
                    : atomicResult(answer);
            if (packet == null || packet.opcode().endsMessage()) {
                finish(index);
            }
            if (packet != null) {
                return packet;
            }
        }
        int syndrome = queuedSyndrome;
        queuedSyndrome = NONE;
        return syndrome == NONE ? null : withAeth(newReply(Opcode.ACKNOWLEDGE, queuedPsn, 0), syndrome);
    }

    private void finish(int index) {
        Answer answer = answers.get(index);
        answer.due = false;
        answer.everSent = true;
        dueAnswers--;
        // A repetition runs on through the atomics that follow it, and stops at a read.
        if (index + 1 < answers.size() && answers.get(index + 1).request != Opcode.READ_REQUEST) {
            makeDue(answers.get(index + 1), answers.get(index + 1).firstPsn);
        }
    }

    /** Null if the region was deregistered in mid-response. The requester's retry then finds no key. */
    private @Nullable Packet readData(Answer read) {
        if (!read.data.isRegistered()) {
            return null;
        }
        int psn = read.nextPsn;
        int offset = Psn.distance(read.firstPsn, psn) * qp.mtuBytes();
        Opcode opcode = Opcode.readResponse(psn == read.startPsn, psn == read.lastPsn);
        int bytes = (int) Math.min(qp.mtuBytes(), read.data.length() - offset);
        Packet packet = newReply(opcode, psn, bytes);
        if (bytes > 0) {
            packet.referTo(read.data, offset);
        }
        read.nextPsn = Psn.add(psn, 1);
        return opcode == Opcode.READ_RESPONSE_MIDDLE ? packet : withAeth(packet, Aeth.ACK);
    }

    private Packet atomicResult(Answer atomic) {
        Packet packet = newReply(Opcode.ATOMIC_ACKNOWLEDGE, atomic.firstPsn, 0);
        AtomicAckEth.ORIGINAL.set(packet.headers, packet.extensionAt() + Aeth.LAYOUT.bytes(), atomic.original);
        return withAeth(packet, Aeth.ACK);
    }

    private Packet withAeth(Packet packet, int syndrome) {
        int coded = syndrome == Aeth.ACK ? qp.receiveQueue.creditCode() : syndrome;
        Aeth.SYNDROME.set(packet.headers, packet.extensionAt(), coded);
        Aeth.MSN.set(packet.headers, packet.extensionAt(), msn);
        return packet;
    }

    void departing(long untilPs) {
        leavingUntilPs = untilPs;
        leavingForPs = untilPs - qp.transport.engine.nowPs();
    }

    void discard() {
        for (Answer answer : answers) {
            answer.data.clear();
        }
        answers.clear();
        dueAnswers = 0;
        queuedSyndrome = NONE;
    }
}
