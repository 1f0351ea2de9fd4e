package muslin.transport;

import static muslin.transport.Script.MTU;
import static muslin.transport.Status.WR_FLUSH_ERR;
import static muslin.wire.Opcode.SEND_FIRST;
import static muslin.wire.Opcode.SEND_LAST;
import static muslin.wire.Opcode.SEND_ONLY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import muslin.engine.Engine;
import muslin.wire.Aeth;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SharedReceiveQueueTest {
    @AutoClose
    private final Script qp = new Script(QpType.RC, true).connect();

    private final SharedReceiveQueue srq = qp.station.srq;
    private final List<AsyncEvent> events = qp.station.events;

    @Test
    void acknowledgementPromisesNoCredits() {
        qp.postReceive(8).postReceive(8).data(SEND_ONLY, 0, 8).expectAck(0).having(Aeth.SYNDROME, 31);
    }

    @Test
    void emptyQueueEarnsAnRnrNak() {
        qp.data(SEND_ONLY, 0, 8).expectNak(0, Aeth.RNR_NAK + 1);
    }

    @Test
    void receivesAreTakenInOrderAndCompleteAsTheirMessagesEnd() {
        QueuePair other = qp.station.addQp(qp.attributes);
        var completed = new ArrayList<List<Integer>>();
        qp.station.onCompletion = done -> completed.add(List.of((int) done.id, done.qpn()));
        qp.postReceive(2 * MTU).postReceive(8).data(SEND_FIRST, 0, MTU);
        qp.deliver(Script.addressedTo(other, qp.packet(SEND_ONLY, 0, 8))).data(SEND_LAST, 1, 1);
        qp.dma.flush();
        assertEquals(List.of(List.of(1, other.number()), List.of(0, qp.station.qp.number())), completed);
    }

    @Test
    void limitEventComesOnceWhenFewerReceivesAreLeft() {
        qp.postReceive(8).postReceive(8).postReceive(8);
        srq.arm(2);
        qp.data(SEND_ONLY, 0, 8);
        assertEquals(List.of(), events);
        qp.data(SEND_ONLY, 1, 8).data(SEND_ONLY, 2, 8);
        assertEquals(List.of(AsyncEvent.SRQ_LIMIT_REACHED), events);
        assertEquals(0, srq.limit());
    }

    @Test
    void errorFlushesOnlyTheReceiveInUseAndThenReportsTheLastOne() throws VerbsException {
        qp.station.onCompletion = _ -> assertEquals(List.of(), events);
        qp.postReceive(2 * MTU).postReceive(8).data(SEND_FIRST, 0, MTU);
        qp.modify(QpState.ERROR, 0)
                .modify(QpState.ERROR, 0)
                .advance(Engine.SECOND)
                .expectReceived(WR_FLUSH_ERR);
        assertEquals(List.of(AsyncEvent.QP_LAST_WQE_REACHED), events);
        qp.modify(QpState.RESET, 0);
        assertEquals(1, srq.waiting());
    }

    @Test
    void queueCannotGoBeforeItsQps() {
        assertThrows(VerbsException.class, () -> srq.requireUnused("SRQ"));
    }
}
