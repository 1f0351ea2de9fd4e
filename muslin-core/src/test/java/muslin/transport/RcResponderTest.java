package muslin.transport;

import static muslin.transport.Script.MTU;
import static muslin.transport.Status.LOC_LEN_ERR;
import static muslin.transport.Status.LOC_PROT_ERR;
import static muslin.transport.Status.SUCCESS;
import static muslin.transport.Status.WR_FLUSH_ERR;
import static muslin.transport.TransportCounter.RC_DUPREQ;
import static muslin.transport.TransportCounter.RC_QACKS;
import static muslin.transport.TransportCounter.RC_SEQNAK;
import static muslin.wire.Opcode.ATOMIC_ACKNOWLEDGE;
import static muslin.wire.Opcode.COMPARE_SWAP;
import static muslin.wire.Opcode.FETCH_ADD;
import static muslin.wire.Opcode.READ_REQUEST;
import static muslin.wire.Opcode.READ_RESPONSE_FIRST;
import static muslin.wire.Opcode.READ_RESPONSE_LAST;
import static muslin.wire.Opcode.READ_RESPONSE_ONLY;
import static muslin.wire.Opcode.SEND_FIRST;
import static muslin.wire.Opcode.SEND_LAST;
import static muslin.wire.Opcode.SEND_MIDDLE;
import static muslin.wire.Opcode.SEND_ONLY;
import static muslin.wire.Opcode.WRITE_FIRST;
import static muslin.wire.Opcode.WRITE_LAST;
import static muslin.wire.Opcode.WRITE_LAST_IMMEDIATE;
import static muslin.wire.Opcode.WRITE_ONLY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.Function;
import muslin.wire.Aeth;
import muslin.wire.AtomicEth;
import muslin.wire.Bth;
import muslin.wire.Packet;
import muslin.wire.Psn;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RcResponderTest {
    @AutoClose
    private final Script qp = new Script(QpType.RC);

    private final WatchedMemory memory = qp.station.memory;
    private final int key = qp.station.region.key();

    @BeforeEach
    void connect() {
        qp.attributes.minRnrTimer = 12;
        qp.connect();
    }

    @Test
    void onlyPacketsThatAskAreAcknowledged() {
        qp.postReceive(3 * MTU).data(SEND_FIRST, 0, MTU).expectSilence();
        qp.deliver(Script.with(qp.packet(SEND_MIDDLE, 1, MTU), Bth.ACK_REQUEST, 1))
                .expectAck(1)
                .expectReceived();
        qp.deliver(Script.with(qp.packet(SEND_LAST, 2, 5), Bth.ACK_REQUEST, 0)).expectSilence();
        qp.expectReceived(SUCCESS).expectCount(RC_QACKS, 0);
        assertEquals(2 * MTU + 5, qp.station.received.getFirst().length());
    }

    @Test
    void msnCountsFinishedMessagesAndNeverDuplicates() {
        qp.deliver(Script.with(qp.reth(WRITE_FIRST, 0, MTU, 0, MTU + 1, key), Bth.ACK_REQUEST, 1));
        qp.expectAck(0).having(Aeth.MSN, 0).data(WRITE_LAST, 1, 1).expectAck(1).having(Aeth.MSN, 1);
        qp.data(WRITE_LAST, 1, 1).expectAck(1).having(Aeth.MSN, 1);
        qp.deliver(qp.read(2, 0, MTU + 1))
                .expect(READ_RESPONSE_FIRST, 2)
                .having(Aeth.MSN, 2)
                .expectPackets(1);
        qp.deliver(qp.addOne(4)).expect(ATOMIC_ACKNOWLEDGE, 4).having(Aeth.MSN, 3);
        qp.deliver(qp.addOne(4)).expect(ATOMIC_ACKNOWLEDGE, 4).having(Aeth.MSN, 3);
    }

    @Test
    void ackOffersThePostedReceives() {
        for (int i = 0; i < 8; i++) {
            qp.postReceive(8);
        }
        qp.deliver(qp.write(0)).expectAck(0).having(Aeth.SYNDROME, 6);
        qp.data(SEND_ONLY, 1, 8).expectAck(1).having(Aeth.SYNDROME, 5);
    }

    @Test
    void acksQueueBehindAResponseAndTheNewestWins() {
        qp.deliver(qp.read(0, 0, 8), qp.write(1), qp.write(2));
        qp.expect(READ_RESPONSE_ONLY, 0).expectAck(2).expectSilence().expectCount(RC_QACKS, 2);
    }

    @Test
    void ackQueuesWhileAResponseIsStillLeaving() {
        qp.wirePs = 100;
        qp.deliver(qp.read(0, 0, 8)).expectPackets(1).advance(99);
        qp.deliver(qp.write(1)).expectCount(RC_QACKS, 1).expectAck(1);
        qp.advance(100).deliver(qp.write(2)).expectCount(RC_QACKS, 1).expectAck(2);
    }

    @Test
    void ackQueuesWhenNoSendBufferIsFree() {
        qp.station.port.sendBufferFree = false;
        qp.deliver(qp.write(0))
                .deliver(qp.write(5))
                .expectNak(1, 0x60)
                .expectSilence()
                .expectCount(RC_QACKS, 2);
    }

    @Test
    void gapEarnsOneNakUntilAPacketIsAccepted() {
        qp.deliver(qp.write(1), qp.write(2)).expectNak(0, 0x60);
        qp.deliver(qp.write(3)).expectSilence().expectMemoryUntouched().expectCount(RC_SEQNAK, 1);
        qp.deliver(qp.write(0))
                .expectAck(0)
                .deliver(qp.write(2))
                .expectNak(1, 0x60)
                .expectCount(RC_SEQNAK, 2);
    }

    @Test
    void gapThatClosesWithinTheBatchEarnsNoNak() {
        qp.deliver(qp.write(1), qp.write(0)).expectAck(0).expectSilence();
    }

    @Test
    void answeredDuplicateEndsAStandingNakButAnUnansweredOneDoesNot() {
        qp.deliver(qp.write(0), qp.write(2)).expectAck(0).expectNak(1, 0x60);
        qp.deliver(Script.with(qp.write(0), Bth.ACK_REQUEST, 0), qp.write(2)).expectSilence();
        qp.deliver(qp.write(0), qp.write(2)).expectAck(0).expectNak(1, 0x60);
    }

    @Test
    void sendWithoutAReceiveEarnsAnRnrNakAndSilencesWhatFollows() {
        qp.data(SEND_FIRST, 0, MTU)
                .expectNak(0, 0x20 + 12)
                .data(SEND_LAST, 1, 8)
                .expectSilence();
        qp.postReceive(2 * MTU)
                .data(SEND_FIRST, 0, MTU)
                .data(SEND_LAST, 1, 8)
                .expectAck(1)
                .expectReceived(SUCCESS);
    }

    @Test
    void writeNeedsAReceiveOnlyForThePacketWithTheImmediate() {
        qp.deliver(qp.reth(WRITE_FIRST, 0, MTU, 0, MTU + 8, key)).expectSilence();
        qp.data(WRITE_LAST_IMMEDIATE, 1, 8).expectNak(1, 0x20 + 12);
        qp.postReceive(0).data(WRITE_LAST_IMMEDIATE, 1, 8).expectAck(1).expectReceived(SUCCESS);
        assertEquals(new Tenant.Done(0, SUCCESS, MTU + 8, 0), qp.station.received.getFirst());
    }

    static List<Function<Script, Packet>> invalidRequests() {
        return List.of(
                qp -> qp.packet(0x1F, 0, 0, null),
                qp -> qp.packet(SEND_MIDDLE, 0, MTU),
                qp -> qp.packet(WRITE_LAST, 0, 8),
                qp -> qp.packet(SEND_FIRST, 0, MTU - 4),
                qp -> qp.packet(SEND_ONLY, 0, MTU + 4),
                qp -> qp.reth(WRITE_ONLY, 0, 8, 0, 9, qp.station.region.key()),
                qp -> qp.reth(WRITE_ONLY, 0, 8, 0, 7, qp.station.region.key()),
                qp -> qp.reth(WRITE_FIRST, 0, MTU, 0, MTU - 1, qp.station.region.key()),
                qp -> qp.atomic(FETCH_ADD, 0, 4, 1, 0));
    }

    @ParameterizedTest
    @MethodSource("invalidRequests")
    void invalidRequestIsFatal(Function<Script, Packet> request) {
        qp.postReceive(2 * MTU).deliver(request.apply(qp));
        expectFatal(0, 0x61).expectMemoryUntouched().expectReceived(WR_FLUSH_ERR);
        assertEquals(List.of(AsyncEvent.QP_REQ_ERR), qp.station.events);
    }

    @Test
    void newMessageInsideAnotherIsFatal() {
        qp.postReceive(2 * MTU).data(SEND_FIRST, 0, MTU).deliver(qp.write(1));
        expectFatal(1, 0x61).expectReceived(WR_FLUSH_ERR);
    }

    @Test
    void sendBeyondTheReceiveBufferIsFatal() {
        qp.postReceive(7).postReceive(8).data(SEND_ONLY, 0, 8);
        expectFatal(0, 0x61).expectMemoryUntouched().expectReceived(LOC_LEN_ERR, WR_FLUSH_ERR);
    }

    @Test
    void unusableReceiveIsAnOperationalError() {
        qp.postReceive(8, key + 1).data(SEND_ONLY, 0, 8);
        expectFatal(0, 0x63).expectMemoryUntouched().expectReceived(LOC_PROT_ERR);
    }

    @ParameterizedTest
    @ValueSource(ints = {Access.REMOTE_WRITE, Access.REMOTE_READ, Access.REMOTE_ATOMIC})
    void operationThatTheQpDoesNotAllowIsInvalid(int right) throws VerbsException {
        qp.attributes.access = Access.ALL & ~right;
        qp.modify(QpState.READY_TO_SEND, QpAttributes.ACCESS).deliver(needing(right, key, 0));
        expectFatal(0, 0x61).expectMemoryUntouched();
    }

    @ParameterizedTest
    @ValueSource(ints = {Access.REMOTE_WRITE, Access.REMOTE_READ, Access.REMOTE_ATOMIC})
    void regionWithoutTheRightIsAnAccessError(int right) {
        qp.deliver(needing(right, qp.station.register(0, 8, Access.ALL & ~right).key(), 0));
        expectAccessError();
    }

    @ParameterizedTest
    @ValueSource(ints = {Access.REMOTE_WRITE, Access.REMOTE_READ, Access.REMOTE_ATOMIC})
    void rangeBeyondTheRegionIsAnAccessError(int right) {
        qp.deliver(needing(right, qp.station.register(0, 15, Access.ALL).key(), 8));
        expectAccessError();
    }

    @ParameterizedTest
    @ValueSource(ints = {Access.REMOTE_WRITE, Access.REMOTE_READ, Access.REMOTE_ATOMIC})
    void wrongKeyIsAnAccessError(int right) {
        qp.deliver(needing(right, key + 1, 0));
        expectAccessError();
    }

    @Test
    void keyIsNotCheckedForLengthZero() {
        qp.deliver(qp.reth(WRITE_ONLY, 0, 0, -1, 0, 0)).expectAck(0);
        qp.deliver(qp.reth(READ_REQUEST, 1, 0, -1, 0, 0)).expect(READ_RESPONSE_ONLY, 1);
    }

    @Test
    void seventeenthUnansweredReadIsFatalAfterTheOthersAreAnswered() {
        for (int psn = 0; psn < 17; psn++) {
            qp.deliver(qp.read(psn, 0, 8));
        }
        for (int psn = 0; psn < 16; psn++) {
            qp.expect(READ_RESPONSE_ONLY, psn);
        }
        expectFatal(16, 0x61);
    }

    @Test
    void compareAndSwapSwapsOnlyOnAMatch() {
        memory.setWord(8, 5);
        qp.deliver(qp.atomic(COMPARE_SWAP, 0, 8, 9, 4)).expectAtomicResult(0, 5);
        qp.deliver(qp.atomic(COMPARE_SWAP, 1, 8, 9, 5)).expectAtomicResult(1, 5);
        assertEquals(9, memory.word(8));
    }

    @Test
    void atomicSeesTheWriteBeforeIt() {
        qp.deliver(qp.write(0), qp.addOne(1)).expectAck(0).expectAtomicResult(1, 0x5A5A_5A5A_5A5A_5A5AL);
    }

    @Test
    void duplicateChangesNothingAndIsAckedUpToTheExpectedPsn() {
        qp.postReceive(8).postReceive(8).data(SEND_ONLY, 0, 8).deliver(qp.write(1));
        qp.expectPackets(2).expectReceived(SUCCESS);
        memory.writes.clear();
        qp.data(SEND_ONLY, 0, 8)
                .expectAck(1)
                .deliver(qp.reth(WRITE_ONLY, 1, 8, 0, 99, 0))
                .expectAck(1);
        qp.data(SEND_FIRST, 0, MTU).expectSilence();
        qp.expectReceived().expectMemoryUntouched().expectCount(RC_DUPREQ, 3);
    }

    @Test
    void onlyTheLastSixteenAtomicsAreRemembered() {
        for (int psn = 0; psn < 17; psn++) {
            qp.deliver(qp.addOne(psn)).expectAtomicResult(psn, psn);
        }
        qp.deliver(qp.addOne(0))
                .expectSilence()
                .deliver(qp.addOne(1))
                .expectAtomicResult(1, 1)
                .expectPackets(15);
        assertEquals(17, memory.word(0));
    }

    @Test
    void duplicateAddsNoReplyWhileAnEarlierResponseIsDue() {
        qp.deliver(qp.addOne(0), qp.addOne(1), qp.write(2)).expectPackets(3);
        qp.deliver(qp.addOne(0), qp.addOne(1), qp.write(2));
        qp.expectAtomicResult(0, 0).expectAtomicResult(1, 1).expectSilence();
    }

    @Test
    void duplicateReadIsServedFromCurrentMemoryAndItsOwnPsn() {
        qp.deliver(qp.read(0, 0, 3 * MTU)).expectPackets(3);
        memory.bytes[MTU] = 42;
        qp.deliver(qp.read(1, MTU, 2 * MTU)).expect(READ_RESPONSE_FIRST, 1);
        assertTrue(qp.last.fetchPayload());
        assertEquals(42, qp.last.heldPayload()[0]);
        qp.expect(READ_RESPONSE_LAST, 2).expectSilence();
    }

    @Test
    void duplicateReadThatDoesNotFitIsIgnored() {
        MemoryRegion region = qp.station.register(0, 2 * MTU, Access.ALL);
        qp.deliver(qp.write(0), qp.reth(READ_REQUEST, 1, 0, 0, 2 * MTU, region.key()))
                .expectPackets(3);
        qp.deliver(qp.reth(READ_REQUEST, 0, 0, 0, 2 * MTU, region.key())).expectSilence();
        qp.deliver(qp.reth(READ_REQUEST, 2, 0, MTU, MTU - 1, region.key())).expectSilence();
        qp.deliver(qp.reth(READ_REQUEST, 1, 0, 0, 2 * MTU, 0)).expectSilence();
        qp.station.transport.keys().deregister(region);
        qp.deliver(qp.reth(READ_REQUEST, 1, 0, 0, 2 * MTU, region.key())).expectSilence();
        qp.expectState(QpState.READY_TO_SEND).expectCount(RC_DUPREQ, 4);
    }

    @Test
    void atomicReplayRunsOnUntilAReadThatWasNotAskedForAgain() {
        qp.deliver(qp.addOne(0), qp.addOne(1), qp.read(2, 0, 8), qp.addOne(3)).expectPackets(4);
        qp.deliver(qp.addOne(0))
                .expectAtomicResult(0, 0)
                .expectAtomicResult(1, 1)
                .expectSilence();
        qp.deliver(qp.addOne(1), qp.read(2, 0, 8)).expectAtomicResult(1, 1).expect(READ_RESPONSE_ONLY, 2);
        qp.expectAtomicResult(3, 2).expectSilence();
        assertEquals(3, memory.word(0));
    }

    @Test
    void duplicateAtomicWithAnotherOpcodeIsIgnored() {
        qp.deliver(qp.addOne(0))
                .expectPackets(1)
                .deliver(qp.atomic(COMPARE_SWAP, 0, 0, 7, 1))
                .expectSilence();
        assertEquals(1, memory.word(0));
    }

    @Test
    void ackForADuplicateStopsShortOfALaterRead() {
        qp.deliver(qp.write(0), qp.write(1), qp.read(2, 0, 8), qp.write(3)).expectPackets(4);
        qp.deliver(qp.write(0)).expectAck(1).expectSilence();
    }

    @Test
    void duplicateBeforeAPendingResponseRestartsIt() {
        qp.deliver(qp.write(0), qp.read(1, 0, 3 * MTU)).expectAck(0).expect(READ_RESPONSE_FIRST, 1);
        qp.deliver(qp.write(0)).expect(READ_RESPONSE_FIRST, 1).expectPackets(2);
    }

    @Test
    void readFromAWholePsnCycleAgoDoesNotHoldBackAnAck() {
        qp.deliver(qp.read(0, 0, 8)).expectPackets(1);
        Packet write = Script.with(qp.reth(WRITE_ONLY, 0, 0, 0, 0, 0), Bth.ACK_REQUEST, 0);
        for (int i = 0; i <= Psn.MASK; i++) {
            qp.station.transport.receive(Script.with(write, Bth.PSN, write.psn() + 1), qp.station.port);
        }
        qp.deliver(Script.with(write, Bth.ACK_REQUEST, 1)).expectAck(0);
    }

    private Packet needing(int right, int remoteKey, long address) {
        if (right != Access.REMOTE_ATOMIC) {
            boolean writes = right == Access.REMOTE_WRITE;
            return qp.reth(writes ? WRITE_ONLY : READ_REQUEST, 0, writes ? 8 : 0, address, 8, remoteKey);
        }
        Packet packet = qp.atomic(FETCH_ADD, 0, address, 1, 0);
        AtomicEth.RKEY.set(packet.headers, packet.extensionAt(), remoteKey);
        return packet;
    }

    private Script expectFatal(int psn, int syndrome) {
        return qp.expectNak(psn, syndrome).expectSilence().expectState(QpState.ERROR);
    }

    private void expectAccessError() {
        expectFatal(0, 0x62);
        assertEquals(0, memory.calls);
        assertEquals(List.of(AsyncEvent.QP_ACCESS_ERR), qp.station.events);
    }
}
