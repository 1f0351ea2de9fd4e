package muslin.adapter;

import static muslin.wire.Opcode.WRITE_ONLY;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.MemorySegment;
import java.util.List;
import muslin.engine.Engine;
import muslin.fabric.Link;
import muslin.fabric.LinkRate;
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
import muslin.transport.VerbsException;
import muslin.wire.Bth;
import muslin.wire.Grh;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.Pkey;
import muslin.wire.Reth;
import muslin.wire.Route;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Two adapters on one cable, with no manager: the test sets their states and makes up the first one's packets. */
abstract class TwoPorts {
    static final int FAR_LID = 8;

    final Engine engine = new Engine();
    final PacketPool packets = new PacketPool();
    final Dma dma = new Dma(engine, 0);
    final AdapterPort near = new Adapter(engine, packets, dma, "a", "a", 0x10, 1).endPort(1);
    final Adapter farAdapter = new Adapter(engine, packets, dma, "b", "b", 0x20, 1);
    final AdapterPort far = farAdapter.endPort(1);
    final byte[] memory = new byte[8];
    QueuePair qp;
    int key;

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

    Packet write(int dlid, boolean global) {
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

    void send(Packet packet) {
        near.sendAtOnce(packet);
        engine.advance(Engine.MILLISECOND);
    }
}
