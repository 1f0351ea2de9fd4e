package muslin.transport;

import static muslin.transport.Script.FILL;
import static muslin.transport.Script.MTU;
import static muslin.transport.Status.LOC_LEN_ERR;
import static muslin.transport.Status.LOC_PROT_ERR;
import static muslin.transport.Status.LOC_QP_OP_ERR;
import static muslin.transport.Status.SUCCESS;
import static muslin.transport.Status.WR_FLUSH_ERR;
import static muslin.transport.TransportCounter.PKT_DROPS;
import static muslin.wire.Opcode.SEND_FIRST;
import static muslin.wire.Opcode.SEND_LAST;
import static muslin.wire.Opcode.SEND_MIDDLE;
import static muslin.wire.Opcode.SEND_ONLY;
import static muslin.wire.Opcode.WRITE_FIRST;
import static muslin.wire.Opcode.WRITE_LAST_IMMEDIATE;
import static muslin.wire.Opcode.WRITE_MIDDLE;
import static muslin.wire.Opcode.WRITE_ONLY;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import muslin.engine.Engine;
import muslin.wire.Bth;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UcTest {
    @AutoClose
    private final Script qp = new Script(QpType.UC).start();

    @Test
    void messageLeavesInUcPacketsAndCompletesWithItsLastOne() {
        qp.post(Operation.WRITE_IMMEDIATE, 2 * MTU + 1).expect(WRITE_FIRST, 0).bth(Bth.OPCODE, 0x26);
        qp.expect(WRITE_MIDDLE, 1).expectCompleted();
        qp.expect(WRITE_LAST_IMMEDIATE, 2).bth(Bth.ACK_REQUEST, 0).expectCompleted(SUCCESS);
        qp.post(Operation.SEND, 0).expect(SEND_ONLY, 3).advance(Engine.SECOND).expectSilence();
    }

    @ParameterizedTest
    @EnumSource(names = {"READ", "FETCH_ADD", "COMPARE_SWAP", "SEND_INVALIDATE"})
    void reliableOperationStopsOnlyTheSendQueue(Operation operation) {
        qp.post(operation, 8).post(Operation.SEND, 8).expectSilence().expectCompleted(LOC_QP_OP_ERR, WR_FLUSH_ERR);
        qp.expectState(QpState.SEND_QUEUE_ERROR)
                .postReceive(8)
                .data(SEND_ONLY, 0, 8)
                .expectReceived(SUCCESS);
    }

    @Test
    void regionDeregisteredInMidMessageIsNotReadAgain() {
        qp.post(Operation.SEND, 2 * MTU).expect(SEND_FIRST, 0);
        qp.station.transport.keys().deregister(qp.station.region);
        qp.expectSilence().expectCompleted(LOC_PROT_ERR);
        assertEquals(List.of(new WatchedMemory.Span(0, MTU)), qp.station.memory.reads);
    }

    @Test
    void drainingFinishesTheBegunMessageAndHoldsTheNext() throws VerbsException {
        qp.post(Operation.SEND, 2 * MTU).post(Operation.SEND, 8).expect(SEND_FIRST, 0);
        qp.attributes.drainedEvent = true;
        qp.modify(QpState.SEND_QUEUE_DRAINED, QpAttributes.DRAINED_EVENT);
        assertEquals(List.of(), qp.station.events);
        qp.expect(SEND_LAST, 1).expectSilence();
        assertEquals(List.of(AsyncEvent.SQ_DRAINED), qp.station.events);
        qp.modify(QpState.READY_TO_SEND, 0).expect(SEND_ONLY, 2);
    }

    @Test
    void messageMayStartAtAnyPsnAndIsNeverAcknowledged() {
        qp.postReceive(2 * MTU).data(SEND_FIRST, 50, MTU).data(SEND_LAST, 51, 1);
        qp.expectReceived(SUCCESS).expectSilence();
        assertEquals(MTU + 1, qp.station.received.getFirst().length());
    }

    @Test
    void gapDropsTheMessageAndKeepsItsReceiveForTheNext() {
        qp.postReceive(4 * MTU)
                .data(SEND_FIRST, 0, MTU)
                .data(SEND_MIDDLE, 2, MTU)
                .data(SEND_LAST, 3, 1);
        qp.expectReceived().expectCount(PKT_DROPS, 2);
        qp.data(SEND_FIRST, 4, MTU)
                .data(SEND_ONLY, 5, 8)
                .expectReceived(SUCCESS)
                .expectSilence();
        assertEquals(8, qp.station.received.getFirst().length());
    }

    @Test
    void missingReceiveWrongKeyAndReliablePacketAreDroppedInSilence() {
        qp.data(SEND_ONLY, 0, 8).deliver(qp.reth(WRITE_ONLY, 1, 8, 0, 8, qp.station.region.key() + 1));
        qp.deliver(Script.with(qp.write(2), Bth.OPCODE, WRITE_ONLY.code()), qp.read(3, 0, 8));
        qp.expectSilence().expectMemoryUntouched().expectCount(PKT_DROPS, 4).expectState(QpState.READY_TO_SEND);
        qp.deliver(qp.write(4)).expectReceived();
        assertEquals(FILL, qp.station.memory.bytes[7]);
    }

    @Test
    void messageBeyondTheBufferFailsTheReceive() {
        qp.postReceive(7).data(SEND_ONLY, 0, 8).expectReceived(LOC_LEN_ERR).expectMemoryUntouched();
    }
}
