package muslin.adapter;

import static muslin.transport.TransportCounter.PKT_DROPS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import muslin.bits.Field;
import muslin.engine.Engine;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.fabric.PortState;
import muslin.transport.CompletionQueue;
import muslin.transport.PostedRequests;
import muslin.transport.QpAttributes;
import muslin.transport.QpConfig;
import muslin.transport.QpState;
import muslin.transport.QpType;
import muslin.transport.QueuePair;
import muslin.transport.SendRequest;
import muslin.transport.VerbsException;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import muslin.wire.Route;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a port takes, and how it sends. */
class AdapterPortTest extends TwoPorts {
    @ParameterizedTest
    @CsvSource({"7,0", "8,1", "11,1", "12,0", "65535,0"})
    void portTakesTheLidsThatItsMaskCovers(int dlid, int taken) {
        send(write(dlid, false));
        assertEquals(taken, memory[0]);
        assertEquals(1 - taken, far.counters().get(PKT_DROPS));
    }

    @Test
    void grhOfAnotherVersionOrNextHeaderIsCountedAsDropped() {
        for (Field field : List.of(Grh.VERSION, Grh.NEXT_HEADER)) {
            Packet packet = write(FAR_LID, true);
            field.set(packet.headers, Lrh.BYTES, 4);
            send(packet);
        }
        assertEquals(2, far.counters().get(PKT_DROPS));
    }

    @Test
    void ackIsLostUnlessTheLinkIsActive() {
        send(write(FAR_LID, false));
        assertTrue(far.link().advanceTo(PortState.ACTIVE));
        engine.advance(Engine.MILLISECOND);
        assertEquals(0, near.link().counters().get(PortCounter.RCV_PACKETS));
        send(write(FAR_LID, false));
        assertEquals(1, near.link().counters().get(PortCounter.RCV_PACKETS));
    }

    @Test
    void eachDatagramTakesTheLaneOfItsOwnSl() throws VerbsException {
        far.link().advanceTo(PortState.ACTIVE);
        var sends = new PostedRequests<SendRequest>(160);
        CompletionQueue completions = qp.config().sendCompletions();
        QueuePair ud = farAdapter
                .transport()
                .createQp(new QpConfig(
                        QpType.UD,
                        qp.config().domain(),
                        new QpConfig.Capacity(160, 1, 1, 1, 0),
                        true,
                        sends,
                        completions,
                        new PostedRequests<>(1),
                        completions,
                        _ -> {}));
        var attributes = new QpAttributes();
        for (QpState state : List.of(QpState.INIT, QpState.READY_TO_RECEIVE, QpState.READY_TO_SEND)) {
            attributes.state = state;
            ud.modify(attributes, ud.attributesNeededFor(state));
        }
        for (int i = 0; i < 160; i++) {
            Route route = Route.local(1, 1, i / 2 % 16);
            sends.post(request -> request.route = route);
        }
        ud.doorbell();
        engine.advance(Engine.MILLISECOND);
        for (int vl = 0; vl < Port.DATA_LANES; vl++) {
            assertEquals(20, near.link().ledger().laneCounters(vl).get(PortCounter.RCV_PACKETS));
        }
    }
}
