package muslin.transport;

import static muslin.transport.Status.LOC_QP_OP_ERR;
import static muslin.transport.Status.SUCCESS;
import static muslin.wire.Opcode.SEND_ONLY;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import muslin.engine.Engine;
import muslin.wire.Bth;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CompletionQueueTest {
    @AutoClose
    private final Script qp = new Script(QpType.RC).connect();

    private final Station station = qp.station;
    private int psn;

    @Test
    void armingIsGoodForTheNextCompletionOnly() {
        receive(false);
        station.completions.arm(false);
        assertEquals(0, station.notifications);
        receive(false);
        receive(true);
        assertEquals(1, station.notifications);
    }

    @Test
    void solicitedArmingIgnoresPlainReceivesAndOwnSends() {
        station.completions.arm(true);
        receive(false);
        qp.post(Operation.SEND, 8, request -> request.solicited = true)
                .expectPackets(1)
                .ack(0)
                .expectCompleted(SUCCESS);
        assertEquals(0, station.notifications);
        receive(true);
        assertEquals(1, station.notifications);
    }

    @Test
    void solicitedArmingHearsFailures() {
        station.completions.arm(true);
        qp.post(Operation.UNKNOWN, 8).expectSilence().expectCompleted(LOC_QP_OP_ERR);
        assertEquals(1, station.notifications);
    }

    @Test
    void solicitedArmingDoesNotNarrowAnEarlierOne() {
        station.completions.arm(false);
        station.completions.arm(true);
        receive(false);
        assertEquals(1, station.notifications);
    }

    @Test
    void overrunIsReportedOnceAndFailsTheQp() {
        station.completionRoom = 0;
        qp.postReceive(8).postReceive(8).data(SEND_ONLY, 0, 8).expectReceived();
        station.completionRoom = 10;
        qp.advance(Engine.MILLISECOND).expectReceived().expectState(QpState.ERROR);
        assertEquals(1, station.overruns);
        assertEquals(List.of(AsyncEvent.QP_FATAL), station.events);
    }

    private void receive(boolean solicited) {
        qp.postReceive(8).deliver(Script.with(qp.packet(SEND_ONLY, psn, 8), Bth.SOLICITED, solicited ? 1 : 0));
        qp.expectAck(psn++).expectReceived(SUCCESS);
    }
}
