package muslin.transport;

import static muslin.transport.Script.MTU;
import static muslin.transport.Script.REMOTE;
import static muslin.transport.Status.LOC_LEN_ERR;
import static muslin.transport.Status.LOC_PROT_ERR;
import static muslin.transport.Status.LOC_QP_OP_ERR;
import static muslin.transport.Status.REM_INV_REQ_ERR;
import static muslin.transport.Status.SUCCESS;
import static muslin.transport.Status.WR_FLUSH_ERR;
import static muslin.transport.TransportCounter.RC_CRWAITS;
import static muslin.wire.Opcode.ACKNOWLEDGE;
import static muslin.wire.Opcode.COMPARE_SWAP;
import static muslin.wire.Opcode.FETCH_ADD;
import static muslin.wire.Opcode.READ_REQUEST;
import static muslin.wire.Opcode.READ_RESPONSE_FIRST;
import static muslin.wire.Opcode.READ_RESPONSE_LAST;
import static muslin.wire.Opcode.READ_RESPONSE_ONLY;
import static muslin.wire.Opcode.SEND_FIRST;
import static muslin.wire.Opcode.SEND_LAST;
import static muslin.wire.Opcode.SEND_LAST_IMMEDIATE;
import static muslin.wire.Opcode.SEND_MIDDLE;
import static muslin.wire.Opcode.SEND_ONLY;
import static muslin.wire.Opcode.WRITE_FIRST;
import static muslin.wire.Opcode.WRITE_LAST;
import static muslin.wire.Opcode.WRITE_MIDDLE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Consumer;
import muslin.wire.Aeth;
import muslin.wire.AtomicEth;
import muslin.wire.Bth;
import muslin.wire.ImmDt;
import muslin.wire.Reth;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Segmentation, credits, read limits and faulty requests. */
class RcSendingTest {
    @AutoClose
    private final Script qp = new Script(QpType.RC);

    @Test
    void messageTakesOnePsnPerMtuAndAtLeastOne() {
        qp.connect().post(Operation.SEND, 0).post(Operation.SEND, MTU).post(Operation.WRITE, 2 * MTU + 1);
        qp.expect(SEND_ONLY, 0).expect(SEND_ONLY, 1);
        qp.expect(WRITE_FIRST, 2).having(Reth.ADDRESS, REMOTE).having(Reth.LENGTH, 2 * MTU + 1);
        qp.expect(WRITE_MIDDLE, 3).expect(WRITE_LAST, 4).bth(Bth.PAD, 3).expectSilence();
    }

    @Test
    void readReservesThePsnsOfItsResponse() {
        qp.connect().post(Operation.READ, 2 * MTU + 1).post(Operation.SEND, 8);
        qp.expect(READ_REQUEST, 0).expect(SEND_ONLY, 3);
    }

    @Test
    void ackIsRequestedEverySixteenPacketsAndAtTheEnd() {
        qp.connect().post(Operation.SEND, 8).post(Operation.SEND, 35 * MTU);
        qp.expect(SEND_ONLY, 0).bth(Bth.ACK_REQUEST, 1).expect(SEND_FIRST, 1).bth(Bth.ACK_REQUEST, 0);
        for (int offset = 1; offset < 34; offset++) {
            qp.expect(SEND_MIDDLE, 1 + offset).bth(Bth.ACK_REQUEST, offset == 16 || offset == 32 ? 1 : 0);
        }
        qp.expect(SEND_LAST, 35).bth(Bth.ACK_REQUEST, 1);
    }

    @Test
    void immediateDataAndSolicitationRideOnTheLastPacket() {
        qp.connect().post(Operation.SEND_IMMEDIATE, MTU + 1, request -> {
            request.immediate = 0x0102_0304;
            request.solicited = true;
        });
        qp.expect(SEND_FIRST, 0).bth(Bth.SOLICITED, 0);
        qp.expect(SEND_LAST_IMMEDIATE, 1).bth(Bth.SOLICITED, 1).having(ImmDt.VALUE, 0x0102_0304);
    }

    @Test
    void atomicsCarryTheirOperands() {
        Consumer<SendRequest> operands = request -> {
            request.compareOrAdd = 5;
            request.swap = 9;
        };
        qp.connect().post(Operation.COMPARE_SWAP, 8, operands).post(Operation.FETCH_ADD, 8, operands);
        qp.expect(COMPARE_SWAP, 0).having(AtomicEth.COMPARE, 5).having(AtomicEth.SWAP_OR_ADD, 9);
        qp.expect(FETCH_ADD, 1).having(AtomicEth.SWAP_OR_ADD, 5).having(AtomicEth.ADDRESS, REMOTE);
    }

    @Test
    void responsesLeaveBeforeOwnRequests() {
        qp.connect().post(Operation.SEND, 8).deliver(qp.read(0, 0, 2 * MTU));
        qp.expect(READ_RESPONSE_FIRST, 0).expect(READ_RESPONSE_LAST, 1).expect(SEND_ONLY, 0);
    }

    @Test
    void creditCodesRoundDown() {
        int[] receives = {
            0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096,
            6144, 8192, 12288, 16384, 24576, 32768
        };
        for (int code = 0; code < receives.length; code++) {
            assertEquals(receives[code], Aeth.credits(code));
            assertEquals(code, Aeth.creditCode(receives[code]));
            assertEquals(code, Aeth.creditCode(code == 30 ? 1 << 20 : receives[code + 1] - 1));
        }
    }

    @Test
    void sendMayStartOneMessageBeyondTheCredits() {
        qp.start();
        for (int i = 0; i < 6; i++) {
            qp.post(i == 1 ? Operation.WRITE_IMMEDIATE : Operation.SEND, 8);
        }
        qp.expect(SEND_ONLY, 0).expectSilence().expectCount(RC_CRWAITS, 1);
        qp.deliver(qp.aeth(ACKNOWLEDGE, 0, 2, 1)).expectPackets(3).expectCount(RC_CRWAITS, 2);
    }

    @Test
    void smallerOfferDoesNotLowerTheLimit() {
        qp.start().deliver(qp.aeth(ACKNOWLEDGE, -1, 2, 0), qp.aeth(ACKNOWLEDGE, -1, 0, 0));
        for (int i = 0; i < 4; i++) {
            qp.post(Operation.SEND, 8);
        }
        qp.expectPackets(3);
    }

    @Test
    void writesReadsAndAtomicsUseNoCredit() {
        qp.start().post(Operation.WRITE, 8).post(Operation.READ, 8).post(Operation.FETCH_ADD, 8);
        qp.post(Operation.SEND, 8).post(Operation.SEND, 8).expectPackets(4);
    }

    @Test
    void unlimitedCreditsLastUntilTheQpIsReset() throws VerbsException {
        qp.connect().post(Operation.SEND, 8).expectPackets(1).ack(0);
        qp.post(Operation.SEND, 8).post(Operation.SEND, 8).expectPackets(2);
        qp.modify(QpState.RESET, 0)
                .start()
                .post(Operation.SEND, 8)
                .post(Operation.SEND, 8)
                .expectPackets(1);
    }

    @Test
    void readsAndAtomicsInFlightAreLimited() {
        qp.attributes.maxReads = 2;
        qp.connect()
                .post(Operation.READ, 8)
                .post(Operation.FETCH_ADD, 8)
                .post(Operation.READ, 8)
                .expectPackets(2);
        qp.data(READ_RESPONSE_ONLY, 0, 8).expect(READ_REQUEST, 2);
    }

    @Test
    void fencedRequestWaitsUntilReadDataHasLanded() {
        qp.connect().post(Operation.READ, 8).post(Operation.SEND, 8, request -> request.fenced = true);
        qp.expectPackets(1).data(READ_RESPONSE_ONLY, 0, 8).expect(SEND_ONLY, 1);
        assertEquals(Script.FILL, qp.station.memory.bytes[7]);
    }

    @Test
    void requestInheritsNoFlagFromAnEarlierOne() {
        qp.connect().post(Operation.WRITE, 8, request -> request.fenced = true);
        qp.expectPackets(1).ack(0).expectCompleted(SUCCESS);
        qp.station.post(_ -> {});
        qp.expect(SEND_ONLY, 1).ack(1).expectCompleted();
    }

    @Test
    void unsignalledRequestIsReportedOnlyIfItFails() {
        qp.connect().post(Operation.SEND, 8, request -> request.signalled = false);
        qp.post(Operation.SEND, 8, request -> request.signalled = false)
                .expectPackets(2)
                .answer(1, 0x61);
        qp.dma.flush();
        assertEquals(List.of(new Tenant.Done(1, REM_INV_REQ_ERR, 8, null)), qp.station.sent);
    }

    @Test
    void faultyRequestFailsAfterThoseBeforeIt() {
        qp.connect().post(Operation.SEND, 8).post(Operation.SEND, 8, request -> request.addEntry(0, 8, 1));
        qp.post(Operation.SEND, 8).expectPackets(1).expectCompleted();
        qp.ack(0)
                .expectSilence()
                .expectCompleted(SUCCESS, LOC_PROT_ERR, WR_FLUSH_ERR)
                .expectState(QpState.ERROR);
    }

    @Test
    void peerCannotConfirmARequestThatNeverLeft() {
        qp.connect().post(Operation.SEND, 8).post(Operation.SEND, 8, request -> request.addEntry(0, 8, 1));
        qp.expectPackets(1).ack(1).ack(0).expectSilence().expectCompleted(SUCCESS, LOC_PROT_ERR);
    }

    @Test
    void readIntoAReadOnlyRegionFails() {
        int key = qp.station.register(0, 8, Access.LOCAL_READ).key();
        qp.connect().post(Operation.READ, 0, request -> request.addEntry(0, 8, key));
        qp.expectSilence().expectCompleted(LOC_PROT_ERR);
    }

    @Test
    void inlineReadFails() {
        qp.connect().post(Operation.READ, 0, request -> request.inline(8));
        qp.expectSilence().expectCompleted(LOC_QP_OP_ERR);
    }

    @Test
    void inlineDataBeyondTheCapacityFails() {
        qp.connect().post(Operation.SEND, 0, request -> request.inline(1025));
        qp.expectSilence().expectCompleted(LOC_LEN_ERR);
    }

    @Test
    void atomicWithAShortBufferFails() {
        qp.connect().post(Operation.FETCH_ADD, 7).expectSilence().expectCompleted(LOC_LEN_ERR);
    }

    @Test
    void unknownOperationFails() {
        qp.connect().post(Operation.UNKNOWN, 8).expectSilence().expectCompleted(LOC_QP_OP_ERR);
    }
}
