package muslin.adapter;

import static muslin.transport.TransportCounter.PKT_DROPS;
import static muslin.wire.Opcode.WRITE_ONLY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.util.List;
import muslin.bits.Field;
import muslin.engine.Engine;
import muslin.fabric.Link;
import muslin.fabric.LinkRate;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.fabric.PortState;
import muslin.transport.Access;
import muslin.transport.CompletionQueue;
import muslin.transport.Dma;
import muslin.transport.PostedRequests;
import muslin.transport.ProtectionDomain;
import muslin.transport.QpAttributes;
import muslin.transport.QpConfig;
import muslin.transport.QpState;
import muslin.transport.QpType;
import muslin.transport.QueuePair;
import muslin.transport.SegmentMemory;
import muslin.transport.SendRequest;
import muslin.transport.VerbsException;
import muslin.wire.Bth;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.Pkey;
import muslin.wire.Reth;
import muslin.wire.Route;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two adapters on one cable, with no manager: the test sets their states and makes up the first one's packets. */
class AdapterPortTest {
    private static final int FAR_LID = 8;

    private final Engine engine = new Engine();
    private final PacketPool packets = new PacketPool();
    private final Dma dma = new Dma(engine, 0);
    private final AdapterPort near = new Adapter(engine, packets, dma, "a", "a", 0x10, 1).endPort(1);
    private final Adapter farAdapter = new Adapter(engine, packets, dma, "b", "b", 0x20, 1);
    private final AdapterPort far = farAdapter.endPort(1);
    private final byte[] memory = new byte[8];
    private QueuePair qp;
    private int key;

    @BeforeEach
    void cable() throws VerbsException {
        Link.connect(near.link(), far.link(), LinkRate.DEFAULT);
        near.address().assign(Grh.LINK_LOCAL_PREFIX, 1, 0, 1);
        far.address().assign(Grh.LINK_LOCAL_PREFIX, FAR_LID, 2, 1);
        near.link().advanceTo(PortState.ARMED);
        near.link().advanceTo(PortState.ACTIVE);
        far.link().advanceTo(PortState.ARMED);

        var domain = new ProtectionDomain();
        var completions = new CompletionQueue(_ -> true);
        key = farAdapter
                .transport()
                .keys()
                .register(domain, new SegmentMemory(MemorySegment.ofArray(memory)), 0, 0, 8, Access.ALL)
                .key();
        qp = farAdapter
                .transport()
                .createQp(new QpConfig(
                        QpType.RC,
                        domain,
                        new QpConfig.Capacity(1, 1, 1, 1, 0),
                        true,
                        new PostedRequests<>(1),
                        completions,
                        new PostedRequests<>(1),
                        completions,
                        _ -> {}));
        var attributes = new QpAttributes();
        attributes.access = Access.ALL;
        attributes.route = Route.local(1, 1, 0);
        attributes.mtuCode = 1;
        for (QpState state : List.of(QpState.INIT, QpState.READY_TO_RECEIVE)) {
            attributes.state = state;
            qp.modify(attributes, qp.attributesNeededFor(state));
        }
    }

    @AfterEach
    void poolAndCreditsAreWhole() {
        assertEquals(
                0, packets.inUse() + near.link().creditsInUse() + far.link().creditsInUse());
    }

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
            assertEquals(20, near.link().laneCounters(vl).get(PortCounter.RCV_PACKETS));
        }
    }

    private Packet write(int dlid, boolean global) {
        Packet packet = packets.take(WRITE_ONLY.code(), global, 1);
        near.address().address(packet, Route.local(1, dlid, 0));
        Bth.PKEY.set(packet.headers, packet.bthAt(), Pkey.DEFAULT);
        Bth.DESTINATION_QPN.set(packet.headers, packet.bthAt(), qp.number());
        Bth.ACK_REQUEST.set(packet.headers, packet.bthAt(), true);
        Reth.RKEY.set(packet.headers, packet.extensionAt(), key);
        Reth.LENGTH.set(packet.headers, packet.extensionAt(), 1);
        packet.heldPayload()[0] = 1;
        return packet;
    }

    private void send(Packet packet) {
        near.sendAtOnce(packet);
        engine.advance(Engine.MILLISECOND);
    }
}
