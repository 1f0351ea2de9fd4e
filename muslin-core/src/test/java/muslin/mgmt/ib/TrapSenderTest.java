package muslin.mgmt.ib;

import static muslin.wire.Opcode.SEND_ONLY;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import muslin.engine.Engine;
import muslin.wire.Bth;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.PortAddress;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TrapSenderTest {
    private static final long SUBNET_TIMEOUT_PS = (4096 * Engine.NANOSECOND) << PortView.TIMEOUT_CODE;

    private final Engine engine = new Engine();
    private final PortAddress address = new PortAddress(1, 1);
    private final List<Mad> sent = new ArrayList<>();
    private final Packet offender = new PacketPool().take(SEND_ONLY.code(), false, 0);
    private final TrapSender traps = new TrapSender(engine, address, new MadPort() {
        @Override
        public void send(Mad mad) {
            sent.add(mad);
        }

        @Override
        public void listen(Listener listener) {}
    });

    @BeforeEach
    void offend() {
        address.assign(Grh.LINK_LOCAL_PREFIX, 4, 0, 9);
        Lrh.SLID.set(offender.headers, 0, 0x0102);
        Lrh.DLID.set(offender.headers, 0, 4);
        Lrh.SL.set(offender.headers, 0, 5);
        Bth.PKEY.set(offender.headers, offender.bthAt(), 0x8ABC);
        Bth.DESTINATION_QPN.set(offender.headers, offender.bthAt(), 0x654321);
        traps.badPkey(offender);
    }

    @Test
    void trap257TellsTheManagerWhoSentWhat() {
        Mad trap = sent.getFirst();
        assertEquals(9, trap.route().dlid());
        assertEquals("01010105", HexFormat.of().formatHex(trap.bytes(), 0, 4));
        assertEquals(
                "82000001 01010004 00000000 01020004 00008abc 50000000 00654321".replace(" ", ""),
                HexFormat.of().formatHex(trap.bytes(), 64, 92));
    }

    @Test
    void trapIsRepeatedAtTheSubnetTimeoutUntilItsOwnRepressComes() {
        traps.badPkey(offender);
        engine.advance(SUBNET_TIMEOUT_PS - 1);
        assertEquals(1, sent.size());
        engine.advance(1);
        assertArrayEquals(sent.get(0).bytes(), sent.get(1).bytes());

        sent.forEach(mad -> Mad.METHOD.set(mad.bytes(), 0, Mad.TRAP_REPRESS));
        Mad.TRANSACTION.set(sent.get(0).bytes(), 0, -1);
        assertFalse(traps.take(sent.get(0)));
        assertTrue(traps.take(sent.get(1)));
        engine.advance(10 * SUBNET_TIMEOUT_PS);
        assertEquals(2, sent.size());
    }
}
