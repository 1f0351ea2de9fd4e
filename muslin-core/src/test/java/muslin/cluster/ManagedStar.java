package muslin.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import muslin.engine.Engine;
import muslin.fabric.PortState;
import muslin.wire.Bth;
import muslin.wire.Deth;
import muslin.wire.Mad;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import muslin.wire.ib.PortInfo;
import muslin.wire.ib.Smp;
import muslin.wire.ib.SwitchInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Three hosts with LIDs 1 to 3 on a switch with LID 4, brought up by node1 with Sets alone. */
abstract class ManagedStar {
    static final int AT = Mad.DATA_AT;
    static final String SWITCH = "1";
    static final String NODE2 = "1 2";

    final Bench bench =
            new Bench(ClusterOptions.of(TopologySpec.parse("star:3")).unmanaged());
    final Prober manager = new Prober(bench, 1);

    @BeforeEach
    final void bringUp() {
        List<String> paths = List.of("", NODE2, "1 3", SWITCH);
        for (String path : paths) {
            manager.setPort(path, 0, bytes -> {
                PortInfo.LID.set(bytes, AT, paths.indexOf(path) + 1);
                PortInfo.SM_LID.set(bytes, AT, 1);
            });
        }
        manager.set(SWITCH, Smp.LINEAR_TABLE, 0, "ff01020300" + "ff".repeat(59));
        manager.set(SWITCH, SwitchInfo.ID, 0, "00000000 00000004 00000004");
        for (PortState state : List.of(PortState.ARMED, PortState.ACTIVE)) {
            for (int host = 1; host <= 3; host++) {
                assertEquals(Mad.OK, manager.setPort(SWITCH, host, PortInfo.STATE, state.code()));
                assertEquals(Mad.OK, manager.setPort(paths.get(host - 1), 1, PortInfo.STATE, state.code()));
            }
        }
    }

    @AfterEach
    final void fabricComesToRestAndNothingLeaks() {
        bench.engine.advance(10 * Engine.SECOND);
        assertEquals(Engine.NEVER, bench.engine.untilNextEventPs());
        assertEquals(0, bench.cluster.packets().inUse());
        bench.ports().forEach(port -> assertEquals(0, port.creditsInUse()));
    }

    PortAddress address(int host) {
        return bench.host(host).adapter().endPort(1).address();
    }

    /** A packet for QP1 that nobody answers, with any keys. */
    void send(int host, int dlid, int pkey, int qkey, int payloadBytes) {
        Packet packet = bench.cluster.packets().take(Opcode.UD_SEND.code(), false, payloadBytes);
        Arrays.fill(packet.heldPayload(), (byte) 0);
        address(host).address(packet, Route.local(1, dlid, 5));
        Bth.PKEY.set(packet.headers, packet.bthAt(), pkey);
        Bth.DESTINATION_QPN.set(packet.headers, packet.bthAt(), Mad.GENERAL_QPN);
        Deth.QKEY.set(packet.headers, packet.extensionAt(), qkey);
        Deth.SOURCE_QPN.set(packet.headers, packet.extensionAt(), 0x654321);
        bench.host(host).adapter().endPort(1).sendAtOnce(packet);
        bench.engine.advance(10 * Engine.MICROSECOND);
    }

    /** Whether such a packet, with a right Q_Key, gets as far as the host's port. */
    boolean reaches(int host, int from, int dlid, int pkey, int payloadBytes) {
        long before = bench.port("node" + host).ledger().levelCounters().get(false, 5);
        send(from, dlid, pkey, Mad.GENERAL_QKEY, payloadBytes);
        return bench.port("node" + host).ledger().levelCounters().get(false, 5) > before;
    }

    void assertJournalSays(String words) {
        String causes = bench.engine.journal().entries().toString();
        assertTrue(causes.contains(words), causes);
    }
}
