package muslin.transport;

import static muslin.transport.Script.MTU;
import static muslin.transport.Script.REMOTE;
import static muslin.transport.Script.TIMEOUT_PS;
import static muslin.transport.Status.LOC_LEN_ERR;
import static muslin.transport.Status.LOC_QP_OP_ERR;
import static muslin.transport.Status.REM_ACCESS_ERR;
import static muslin.transport.Status.RETRY_EXC_ERR;
import static muslin.transport.Status.RNR_RETRY_EXC_ERR;
import static muslin.transport.Status.SUCCESS;
import static muslin.transport.Status.WR_FLUSH_ERR;
import static muslin.transport.TransportCounter.OTHER_NAKS;
import static muslin.transport.TransportCounter.RC_ACKS;
import static muslin.transport.TransportCounter.RC_DELAYED_COMP;
import static muslin.transport.TransportCounter.RC_RESENDS;
import static muslin.transport.TransportCounter.RC_TIMEOUTS;
import static muslin.transport.TransportCounter.RDMA_SEQ;
import static muslin.transport.TransportCounter.RNR_NAKS;
import static muslin.transport.TransportCounter.SEQ_NAKS;
import static muslin.wire.Opcode.ACKNOWLEDGE;
import static muslin.wire.Opcode.ATOMIC_ACKNOWLEDGE;
import static muslin.wire.Opcode.FETCH_ADD;
import static muslin.wire.Opcode.READ_REQUEST;
import static muslin.wire.Opcode.READ_RESPONSE_FIRST;
import static muslin.wire.Opcode.READ_RESPONSE_LAST;
import static muslin.wire.Opcode.READ_RESPONSE_MIDDLE;
import static muslin.wire.Opcode.READ_RESPONSE_ONLY;
import static muslin.wire.Opcode.SEND_FIRST;
import static muslin.wire.Opcode.SEND_LAST;
import static muslin.wire.Opcode.SEND_MIDDLE;
import static muslin.wire.Opcode.SEND_ONLY;
import static muslin.wire.Opcode.WRITE_LAST;
import static muslin.wire.Opcode.WRITE_MIDDLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import muslin.engine.Engine;
import muslin.wire.AtomicAckEth;
import muslin.wire.Bth;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.Reth;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the requester makes of responses and of silence. */
class RcCompleterTest {
    private static final int SEQUENCE_NAK = 0x60;
    private static final int SHORTEST_RNR_NAK = 0x21;
    private static final long SHORTEST_RNR_PS = 10 * Engine.MICROSECOND;

    @AutoClose
    private final Script qp = new Script(QpType.RC);

    @Test
    void responsesOutsideTheWindowAreIgnoredUncounted() {
        sends(2).ack(0).expectCompleted(SUCCESS);
        qp.ack(0).ack(-5).ack(2).answer(0, 0x61).answer(2, SEQUENCE_NAK).data(READ_RESPONSE_MIDDLE, 2, MTU);
        qp.expectSilence().expectCompleted().expectCount(RC_ACKS, 1);
        qp.expectCount(OTHER_NAKS, 0).expectCount(SEQ_NAKS, 0).expectCount(RDMA_SEQ, 0);
    }

    @Test
    void repeatedAckStillGivesCredits() {
        qp.start()
                .post(Operation.SEND, 8)
                .post(Operation.SEND, 8)
                .post(Operation.SEND, 8)
                .expectPackets(1);
        qp.deliver(qp.aeth(ACKNOWLEDGE, 0, 0, 1)).expectPackets(1);
        qp.deliver(qp.aeth(ACKNOWLEDGE, 0, 1, 1)).expect(SEND_ONLY, 2);
    }

    @Test
    void ackCompletesOnlyWhollyConfirmedRequests() {
        sends(2).post(Operation.WRITE, 2 * MTU).expectPackets(2);
        qp.ack(2)
                .expectCompleted(SUCCESS, SUCCESS)
                .ack(3)
                .expectCompleted(SUCCESS)
                .expectCount(RC_ACKS, 2);
    }

    @Test
    void ackRestartsTheTimerOrStopsIt() {
        sends(2).advance(TIMEOUT_PS - 1).ack(0).advance(TIMEOUT_PS - 1).expectSilence();
        qp.advance(1)
                .expect(SEND_ONLY, 1)
                .ack(1)
                .advance(10 * TIMEOUT_PS)
                .expectSilence()
                .expectCount(RC_TIMEOUTS, 1);
    }

    @Test
    void ackRefillsBothBudgets() {
        qp.attributes.retryCount = 1;
        qp.attributes.rnrRetry = 1;
        qp.connect();
        for (int psn = 0; psn < 3; psn++) {
            qp.post(Operation.SEND, 8).expectPackets(1).advance(TIMEOUT_PS).expect(SEND_ONLY, psn);
            qp.answer(psn, SHORTEST_RNR_NAK).advance(SHORTEST_RNR_PS).expect(SEND_ONLY, psn);
            qp.ack(psn).expectCompleted(SUCCESS);
        }
    }

    @Test
    void resendingSkipsWhatIsConfirmedMeanwhile() {
        sends(4).answer(0, SEQUENCE_NAK)
                .expect(SEND_ONLY, 0)
                .ack(2)
                .expect(SEND_ONLY, 3)
                .expectSilence();
    }

    @ParameterizedTest
    @EnumSource(names = {"READ", "FETCH_ADD"})
    void ackPastAReadOrAtomicIsAnImplicitNak(Operation operation) {
        sends(1).post(operation, 8)
                .post(Operation.SEND, 8)
                .expectPackets(2)
                .ack(2)
                .expectCompleted(SUCCESS);
        qp.expect(operation == Operation.READ ? READ_REQUEST : FETCH_ADD, 1).expect(SEND_ONLY, 2);
        qp.expectCount(RC_ACKS, 0)
                .expectCount(RDMA_SEQ, 0)
                .expectCount(RC_RESENDS, operation == Operation.READ ? 1 : 2);
    }

    @Test
    void laterResponseIsDisregardedWhileAnEarlierReadIsOpen() {
        qp.connect().post(Operation.READ, 8).post(Operation.READ, 8).expectPackets(2);
        qp.data(READ_RESPONSE_ONLY, 1, 8).expectCompleted().expectMemoryUntouched();
        qp.expect(READ_REQUEST, 0).expect(READ_REQUEST, 1);
    }

    @Test
    void fatalNakPastAReadIsOnlyAnImplicitNak() {
        qp.connect().post(Operation.READ, 8).post(Operation.SEND, 8).expectPackets(2);
        qp.answer(1, 0x62).expectCompleted().expect(READ_REQUEST, 0);
    }

    @Test
    void atomicAckBringsTheOriginalValue() {
        sends(1).post(Operation.FETCH_ADD, 8).expectPackets(1);
        Packet result = qp.aeth(ATOMIC_ACKNOWLEDGE, 1, 0, 2);
        AtomicAckEth.ORIGINAL.set(result.headers, result.extensionAt() + 4, 0x0102_0304_0506_0708L);
        qp.deliver(result).expectCompleted(SUCCESS, SUCCESS).expectCount(RC_ACKS, 1);
        assertEquals(0x0102_0304_0506_0708L, qp.station.memory.word(0));
    }

    @Test
    void gapInReadDataAsksForTheRemainderAndHearsNothingElse() {
        qp.connect().post(Operation.READ, 4 * MTU).expectPackets(1);
        qp.data(READ_RESPONSE_FIRST, 0, MTU).data(READ_RESPONSE_MIDDLE, 2, MTU);
        qp.expect(READ_REQUEST, 1).having(Reth.ADDRESS, REMOTE + MTU).having(Reth.LENGTH, 3 * MTU);
        qp.data(READ_RESPONSE_LAST, 3, MTU)
                .expectSilence()
                .expectCount(RDMA_SEQ, 1)
                .expectCount(RC_RESENDS, 1);
        qp.data(READ_RESPONSE_FIRST, 1, MTU).data(READ_RESPONSE_MIDDLE, 2, MTU).expectCompleted();
        qp.data(READ_RESPONSE_LAST, 3, MTU).expectCompleted(SUCCESS).expectCount(RC_ACKS, 3);
    }

    @Test
    void readSequenceErrorCompletesEarlierSendsAndWaitsForTheEndOfTheBatch() {
        sends(1).post(Operation.READ, 2 * MTU).expectPackets(1);
        Packet stray = qp.packet(READ_RESPONSE_LAST, 2, MTU);
        qp.station.transport.receive(stray, qp.station.port);
        stray.release();
        qp.expectCompleted(SUCCESS).expectSilence().deliver().expect(READ_REQUEST, 1);
    }

    @ParameterizedTest
    @CsvSource({
        "8,READ_RESPONSE_ONLY,7",
        "8,READ_RESPONSE_ONLY,9",
        "512,READ_RESPONSE_FIRST,252",
        "512,READ_RESPONSE_ONLY,256",
        "8,READ_RESPONSE_FIRST,256"
    })
    void readDataOfTheWrongLengthFails(int asked, Opcode opcode, int given) {
        qp.connect()
                .post(Operation.READ, asked)
                .post(Operation.SEND, 8)
                .expectPackets(2)
                .data(opcode, 0, given);
        qp.expectCompleted(LOC_LEN_ERR, WR_FLUSH_ERR).expectMemoryUntouched().expectState(QpState.ERROR);
    }

    @Test
    void readDataForASendFails() {
        sends(1).data(READ_RESPONSE_ONLY, 0, 8).expectCompleted(LOC_QP_OP_ERR).expectMemoryUntouched();
    }

    @Test
    void readDataRestartsTheTimerAndRefillsTheRetries() {
        qp.attributes.retryCount = 1;
        qp.connect()
                .post(Operation.READ, 4 * MTU)
                .expectPackets(1)
                .advance(TIMEOUT_PS)
                .expect(READ_REQUEST, 0);
        qp.advance(TIMEOUT_PS - 1)
                .data(READ_RESPONSE_FIRST, 0, MTU)
                .advance(TIMEOUT_PS - 1)
                .expectSilence();
        qp.advance(1).expect(READ_REQUEST, 1).advance(TIMEOUT_PS - 1).data(READ_RESPONSE_MIDDLE, 1, MTU);
        qp.advance(TIMEOUT_PS - 1).expectSilence().advance(1).expect(READ_REQUEST, 2);
    }

    @Test
    void sequenceNakGoesBackIntoTheMiddleOfAMessage() {
        qp.station.memory.bytes[MTU] = 42;
        sends(1).post(Operation.WRITE, 3 * MTU).post(Operation.SEND, 8).expectPackets(4);
        qp.answer(2, SEQUENCE_NAK).expectCompleted(SUCCESS).expect(WRITE_MIDDLE, 2);
        assertTrue(qp.last.fetchPayload());
        assertEquals(42, qp.last.heldPayload()[0]);
        qp.expect(WRITE_LAST, 3).expect(SEND_ONLY, 4).expectCount(RC_RESENDS, 3).expectCount(SEQ_NAKS, 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 7})
    void deadPeerGivesOneTimeoutMoreThanTheRetries(int retries) {
        qp.attributes.retryCount = retries;
        sends(2).postReceive(8);
        for (int i = 0; i < retries; i++) {
            qp.advance(TIMEOUT_PS).expect(SEND_ONLY, 0).expectSilence();
        }
        qp.advance(TIMEOUT_PS - 1).expectCompleted().advance(1).expectCompleted(RETRY_EXC_ERR, WR_FLUSH_ERR);
        qp.expectReceived(WR_FLUSH_ERR).expectState(QpState.ERROR).expectCount(RC_TIMEOUTS, retries + 1);
    }

    @Test
    void timerRunsFromTheDepartureOfAPacketThatAsksForAnAck() {
        qp.connect().post(Operation.SEND, 2 * MTU).advance(2 * TIMEOUT_PS).expect(SEND_FIRST, 0);
        qp.advance(2 * TIMEOUT_PS).expect(SEND_LAST, 1).advance(TIMEOUT_PS - 1).expectCount(RC_TIMEOUTS, 0);
        qp.advance(1).expectCount(RC_TIMEOUTS, 1);
    }

    @Test
    void timeoutSendsOnePacketAndWaitsForItsAnswer() {
        qp.connect().post(Operation.SEND, 3 * MTU).expectPackets(3).advance(TIMEOUT_PS);
        qp.expect(SEND_FIRST, 0).bth(Bth.ACK_REQUEST, 1).expectSilence().expectCount(RC_RESENDS, 3);
        qp.ack(0).expect(SEND_MIDDLE, 1).bth(Bth.ACK_REQUEST, 0).expect(SEND_LAST, 2);
    }

    @Test
    void timeoutZeroMeansNever() {
        qp.attributes.timeout = 0;
        sends(1).advance(3600 * Engine.SECOND).expectSilence().expectCompleted();
    }

    @Test
    void sequenceNaksNeverUseUpTheRetries() {
        qp.attributes.retryCount = 1;
        sends(1);
        for (int i = 0; i < 5; i++) {
            qp.answer(0, SEQUENCE_NAK).expect(SEND_ONLY, 0);
        }
        qp.advance(TIMEOUT_PS).expect(SEND_ONLY, 0).answer(0, SEQUENCE_NAK).expectCompleted(RETRY_EXC_ERR);
        qp.expectCount(SEQ_NAKS, 6).expectCount(RC_RESENDS, 6);
    }

    @ParameterizedTest
    @CsvSource({"0,655360", "1,10", "2,20", "3,30", "4,40", "5,60", "6,80", "7,120", "12,640", "31,491520"})
    void rnrNakPausesForTheCodedDelay(int code, long micros) {
        sends(3).answer(1, 0x20 + code).expectCompleted(SUCCESS);
        qp.advance(micros * Engine.MICROSECOND - 1)
                .expectSilence()
                .advance(1)
                .expect(SEND_ONLY, 1)
                .expect(SEND_ONLY, 2);
        qp.expectCount(RC_RESENDS, 2).expectCount(RC_TIMEOUTS, 0);
    }

    @Test
    void rnrRetriesRunOutOnTheirOwn() {
        qp.attributes.rnrRetry = 2;
        qp.attributes.retryCount = 0;
        sends(2);
        for (int i = 0; i < 2; i++) {
            qp.answer(0, SHORTEST_RNR_NAK).advance(SHORTEST_RNR_PS).expectPackets(2);
        }
        qp.answer(0, SHORTEST_RNR_NAK)
                .expectCompleted(RNR_RETRY_EXC_ERR, WR_FLUSH_ERR)
                .expectCount(RNR_NAKS, 3);
    }

    @Test
    void sevenRnrRetriesAreEndless() {
        sends(1);
        for (int i = 0; i < 50; i++) {
            qp.answer(0, SHORTEST_RNR_NAK).advance(SHORTEST_RNR_PS).expect(SEND_ONLY, 0);
        }
    }

    @Test
    void rnrNakDuringTheWaitIsOnlyCounted() {
        qp.attributes.rnrRetry = 1;
        sends(1).answer(0, SHORTEST_RNR_NAK)
                .advance(SHORTEST_RNR_PS - 1)
                .answer(0, 0x20)
                .expectSilence();
        qp.advance(1).expect(SEND_ONLY, 0).expectCount(RNR_NAKS, 2).expectCount(RC_RESENDS, 1);
    }

    @ParameterizedTest
    @CsvSource({"0x61,REM_INV_REQ_ERR", "0x62,REM_ACCESS_ERR", "0x63,REM_OP_ERR"})
    void fatalNakFailsTheOldestUnconfirmedRequest(int syndrome, Status status) {
        sends(3).answer(1, syndrome).expectCompleted(SUCCESS, status, WR_FLUSH_ERR);
        qp.expectState(QpState.ERROR).expectCount(OTHER_NAKS, 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0x40, 0x64, 0x7F, 0x80, 0xE1})
    void reservedSyndromeIsIgnored(int syndrome) {
        sends(1).answer(0, syndrome).expectSilence().expectCompleted().expectCount(OTHER_NAKS, 0);
        qp.ack(0).expectCompleted(SUCCESS);
    }

    @Test
    void completionWaitsUntilTheRequestsPacketHasLeft() {
        sends(2).wirePs = 100;
        qp.answer(0, SEQUENCE_NAK).expect(SEND_ONLY, 0).ack(1).advance(99).expectCompleted();
        qp.advance(1).expectCompleted(SUCCESS, SUCCESS).expectCount(RC_DELAYED_COMP, 2);
    }

    @Test
    void failureIsNotRaisedWhileACompletionIsDelayed() {
        sends(2).wirePs = 100;
        qp.answer(0, SEQUENCE_NAK).expect(SEND_ONLY, 0).answer(1, 0x62).expectState(QpState.READY_TO_SEND);
        qp.advance(100)
                .expectCompleted(SUCCESS)
                .expect(SEND_ONLY, 1)
                .answer(1, 0x62)
                .expectCompleted(REM_ACCESS_ERR);
    }

    /** Connects, and lets that many one-packet sends leave. */
    private Script sends(int count) {
        qp.connect();
        for (int psn = 0; psn < count; psn++) {
            qp.post(Operation.SEND, 8).expect(SEND_ONLY, psn);
        }
        return qp.expectSilence();
    }
}
