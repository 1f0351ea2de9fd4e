package muslin.adapter;

import java.util.ArrayList;
import java.util.List;
import muslin.bits.Field;
import muslin.engine.Engine;
import muslin.fabric.LinkTap;
import muslin.fabric.PortState;
import muslin.wire.Bth;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import org.junit.jupiter.api.BeforeEach;

/** Two active ports, with a record of the packets that the far one sends. */
abstract class MarkedPorts extends TwoPorts {
    static final long SERVICE_PS = 10 * Engine.MICROSECOND;

    final List<Packet> replies = new ArrayList<>();
    final List<Long> replyPs = new ArrayList<>();
    private int nextPsn;

    @BeforeEach
    void record() {
        far.link().advanceTo(PortState.ACTIVE);
        var copies = new PacketPool();
        far.link().addTap(new LinkTap() {
            @Override
            public void sent(Packet packet) {
                Packet copy = copies.take(
                        Bth.OPCODE.get(packet.headers, packet.bthAt()), packet.isGlobal(), packet.payloadBytes());
                System.arraycopy(packet.headers, 0, copy.headers, 0, packet.headerBytes());
                replies.add(copy);
                replyPs.add(engine.nowPs());
            }

            @Override
            public void received(Packet packet) {}

            @Override
            public void receivedDamaged(byte[] wire) {}
        });
    }

    /** A host that takes {@link #SERVICE_PS} for a packet. */
    void slowHost(int entries, boolean tailMode, int payloadBuffers, boolean drops) {
        far.receivePath()
                .configure(new ReceiveSettings(entries, 16, tailMode, 1, payloadBuffers, drops, SERVICE_PS, true));
    }

    Packet next() {
        Packet packet = write(FAR_LID, false);
        Bth.PSN.set(packet.headers, packet.bthAt(), nextPsn++);
        return packet;
    }

    static Packet with(Field bit, boolean value, Packet packet) {
        bit.set(packet.headers, packet.bthAt(), value);
        return packet;
    }

    /** They all arrive before the host has finished the first. */
    void burst(int count) {
        for (int i = 0; i < count; i++) {
            near.sendAtOnce(next());
        }
        engine.advance(SERVICE_PS - 1);
    }

    ContextDump data() {
        return far.receivePath().dump().get(1);
    }

    void finish() {
        engine.advance(Engine.SECOND);
    }

    List<Integer> replyPsns() {
        return replies.stream().map(Packet::psn).toList();
    }
}
