package muslin.transport;

import static muslin.transport.Script.MTU;
import static muslin.transport.Status.SUCCESS;
import static muslin.transport.Status.WR_FLUSH_ERR;
import static muslin.wire.Opcode.SEND_FIRST;
import static muslin.wire.Opcode.SEND_LAST;
import static muslin.wire.Opcode.SEND_ONLY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.function.Consumer;
import muslin.engine.Engine;
import muslin.wire.Route;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Changes of state, and what they do to the queues. */
class QueuePairTest {
    private static final int TO_INIT = QpAttributes.PKEY_INDEX | QpAttributes.PORT | QpAttributes.ACCESS;
    private static final int TO_RECEIVE = QpAttributes.ROUTE
            | QpAttributes.MTU
            | QpAttributes.PEER_QPN
            | QpAttributes.RECEIVE_PSN
            | QpAttributes.MAX_PEER_READS
            | QpAttributes.MIN_RNR_TIMER;
    private static final int TO_SEND = QpAttributes.SEND_PSN
            | QpAttributes.TIMEOUT
            | QpAttributes.RETRY_COUNT
            | QpAttributes.RNR_RETRY
            | QpAttributes.MAX_READS;

    @AutoClose
    private final Script qp = new Script(QpType.RC);

    @Test
    void eachStepNeedsAllItsAttributesAndTakesNoForeignOnes() throws VerbsException {
        for (int mask : new int[] {TO_INIT, TO_RECEIVE, TO_SEND}) {
            QpState next = QpState.values()[qp.station.qp.state().ordinal() + 1];
            for (int rest = mask; rest != 0; rest &= rest - 1) {
                expectRefusal(next, mask & ~Integer.lowestOneBit(rest));
            }
            expectRefusal(next, mask | QpAttributes.QKEY);
            qp.modify(next, mask).expectState(next);
        }
    }

    @Test
    void statesCannotBeSkippedOrRevisited() throws VerbsException {
        expectRefusal(QpState.READY_TO_RECEIVE, TO_RECEIVE);
        qp.modify(QpState.INIT, TO_INIT);
        expectRefusal(QpState.READY_TO_SEND, TO_SEND);
        qp.start();
        expectRefusal(QpState.INIT, TO_INIT);
        expectRefusal(QpState.READY_TO_SEND, QpAttributes.CURRENT_STATE);
        qp.modify(QpState.ERROR, 0);
        expectRefusal(QpState.READY_TO_SEND, 0);
    }

    static List<Consumer<QpAttributes>> badValues() {
        return List.of(
                a -> a.mtuCode = 0,
                a -> a.mtuCode = 6,
                a -> a.peerQpn = 1 << 24,
                a -> a.maxPeerReads = 17,
                a -> a.minRnrTimer = 32,
                a -> a.route = Route.local(3, 1, 0),
                a -> a.route = Route.local(1, 0xC000, 0),
                a -> a.route = Route.local(1, 1, 16));
    }

    @ParameterizedTest
    @MethodSource("badValues")
    void badValueChangesNothing(Consumer<QpAttributes> spoil) throws VerbsException {
        qp.modify(QpState.INIT, TO_INIT);
        spoil.accept(qp.attributes);
        expectRefusal(QpState.READY_TO_RECEIVE, TO_RECEIVE);
        assertEquals(Route.NONE, qp.station.qp.attributes().route);
    }

    @Test
    void firstRequestBeforeReadyToSendIsAnsweredAndAnnouncedOnce() {
        qp.station.bringTo(QpState.READY_TO_RECEIVE, qp.attributes);
        qp.deliver(qp.write(0), qp.write(1)).expectAck(0).expectAck(1);
        assertEquals(List.of(AsyncEvent.COMM_EST), qp.station.events);
    }

    @Test
    void errorFlushesWhatWasPostedBeforeAndAfter() throws VerbsException {
        qp.connect().postReceive(8).post(Operation.SEND, 8).expectPackets(1).post(Operation.SEND, 8);
        qp.modify(QpState.ERROR, 0).expectCompleted(WR_FLUSH_ERR, WR_FLUSH_ERR).expectReceived(WR_FLUSH_ERR);
        qp.advance(Engine.SECOND)
                .post(Operation.SEND, 8)
                .postReceive(8)
                .advance(Engine.SECOND)
                .expectSilence();
        qp.expectCompleted(WR_FLUSH_ERR).expectReceived(WR_FLUSH_ERR);
    }

    @Test
    void requestPostedWhileAFlushIsReportedIsFlushedToo() throws VerbsException {
        qp.station.onCompletion = _ -> {
            qp.station.onCompletion = _ -> {};
            qp.post(Operation.SEND, 8);
        };
        qp.connect().post(Operation.SEND, 8).modify(QpState.ERROR, 0);
        qp.advance(Engine.MICROSECOND).expectCompleted(WR_FLUSH_ERR, WR_FLUSH_ERR);
    }

    @Test
    void resetForgetsEverythingUnreported() throws VerbsException {
        qp.connect().postReceive(8).post(Operation.SEND, 8).expectPackets(1).deliver(qp.read(0, 0, 8));
        qp.modify(QpState.RESET, 0).expectSilence().expectCompleted().expectReceived();
        assertEquals(Engine.NEVER, qp.engine.untilNextEventPs());
        qp.connect()
                .post(Operation.SEND, 8)
                .expect(SEND_ONLY, 0)
                .data(SEND_ONLY, 0, 8)
                .expectNak(0, 0x21);
    }

    @Test
    void drainingFinishesStartedRequestsAndHoldsTheRest() throws VerbsException {
        qp.connect().post(Operation.SEND, 2 * MTU).post(Operation.SEND, 8).expect(SEND_FIRST, 0);
        qp.attributes.drainedEvent = true;
        qp.modify(QpState.SEND_QUEUE_DRAINED, QpAttributes.DRAINED_EVENT)
                .expect(SEND_LAST, 1)
                .expectSilence();
        assertEquals(List.of(), qp.station.events);
        qp.ack(1).expectSilence().expectCompleted(SUCCESS);
        assertEquals(List.of(AsyncEvent.SQ_DRAINED), qp.station.events);
        qp.modify(QpState.READY_TO_SEND, 0).expect(SEND_ONLY, 2);
    }

    private void expectRefusal(QpState state, int mask) {
        QpState before = qp.station.qp.state();
        assertEquals(
                VerbsException.Reason.INVALID,
                assertThrows(VerbsException.class, () -> qp.modify(state, mask)).reason());
        qp.expectState(before);
    }
}
