package muslin.cluster;

import static muslin.cluster.Prober.assertData;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.wire.Mad;
import muslin.wire.Pkey;
import muslin.wire.PortAddress;
import muslin.wire.Route;
import muslin.wire.TimeoutCode;
import muslin.wire.ib.Notice;
import muslin.wire.ib.PortInfo;
import muslin.wire.ib.Smp;
import muslin.wire.ib.SwitchInfo;
import org.junit.jupiter.api.Test;

/** The traps that node1, as the manager, receives. */
class TrapTest extends ManagedStar {
    private static final long SUBNET_TIMEOUT_PS = TimeoutCode.durationPs(PortAddress.DEFAULT_SUBNET_TIMEOUT);

    @Test
    void switchReportsItsChangedLinksOnceAndRemembersThemUntilTold() {
        assertEquals(0, portStateChange());
        bench.port("node2").link().interrupt();
        bench.port("node3").retrain();
        bench.engine.advance(10 * Engine.MILLISECOND);

        assertTrap("81000002 00800004 00000004");
        assertEquals(1, portStateChange());
        manager.set(SWITCH, SwitchInfo.ID, 0, "00000000 00000004 00000004");
        assertEquals(0, portStateChange());
    }

    private int portStateChange() {
        return SwitchInfo.PORT_STATE_CHANGE.get(
                manager.get(SWITCH, SwitchInfo.ID, 0).bytes(), AT);
    }

    @Test
    void portReportsThatAManagerHasStarted() {
        bench.port("node2").endPort().hostManager(true);
        bench.engine.advance(Engine.MILLISECOND);

        assertTrap("84000001 00900002 00000000 00020000 0241ca6a");
    }

    @Test
    void portReportsDamageAboveItsThreshold() {
        manager.setPort(SWITCH, 3, PortInfo.ERROR_THRESHOLD, 2);
        Port port = bench.port("switch1:3");
        port.receiveThrough(packet -> port.arriveDamaged(packet, new byte[0], Cause.of("noise")));
        for (int i = 0; i < 3; i++) {
            assertEquals(0, bench.count("switch1:3", PortCounter.LOCAL_LINK_INTEGRITY_ERRORS));
            send(3, 2, Pkey.DEFAULT, 0, 8);
        }

        assertTrap("81000002 00810004 00000000 000403");
        assertEquals(1, bench.count("switch1:3", PortCounter.LOCAL_LINK_INTEGRITY_ERRORS));
    }

    @Test
    void badManagementKeyIsReportedWithTheWayBack() {
        manager.setPort(NODE2, 1, bytes -> PortInfo.M_KEY.set(bytes, AT, 1));
        manager.managementKey = 0xBAD;
        manager.set(NODE2, Smp.LED_INFO, 7, "");

        assertTrap("82000001 01000002 00000000 ffffffff 02000031 00000007 00000000 00000bad 0082 000101");
        assertJournalSays("M_Key");
    }

    @Test
    void badPkeyIsReportedWithWhoSentWhat() {
        send(3, 2, 0x8ABC, Mad.GENERAL_QKEY, Mad.BYTES);

        assertTrap("82000001 01010002 00000000 00030002 00008abc 50654321 00000001");
    }

    @Test
    void badQkeyIsReported() {
        send(3, 2, Pkey.DEFAULT, 0x1234, Mad.BYTES);

        assertTrap("82000001 01020002 00000000 00030002 00001234 50654321 00000001");
    }

    @Test
    void switchReportsWhereItEnforcedAPartition() {
        manager.setPort(SWITCH, 3, PortInfo.ENFORCES_INBOUND, 1);
        send(3, 2, 0x8ABC, 0, 8);

        assertTrap("82000002 01030004 0000000f 00030002 8abc5000" + "00".repeat(38) + "000403");
        assertJournalSays("no right to P_Key 0x8abc");
    }

    @Test
    void trapIsRepeatedAtTheSubnetTimeoutUntilItsOwnRepressComes() {
        send(3, 2, 0x8ABC, 0, Mad.BYTES);
        send(3, 2, 0x8DEF, 0, Mad.BYTES);
        repress(-1);
        bench.engine.advance(SUBNET_TIMEOUT_PS - Engine.MILLISECOND);
        assertEquals(1, manager.traps.size());
        bench.engine.advance(Engine.MILLISECOND);
        assertArrayEquals(manager.traps.get(0).bytes(), manager.traps.get(1).bytes());

        repress(Mad.TRANSACTION.get(manager.traps.getFirst().bytes(), 0));
        send(3, 2, 0x8DEF, 0, Mad.BYTES);

        bench.engine.advance(10 * SUBNET_TIMEOUT_PS);
        assertEquals(2, manager.traps.size());
    }

    private void repress(long transaction) {
        byte[] bytes = Mad.request(Mad.CLASS_SUBNET, 1, Mad.TRAP_REPRESS, Notice.ID, transaction);
        manager.ask(new Mad(bytes, Route.local(1, 2, 0), Mad.SUBNET_QPN, 0, 0));
    }

    private void assertTrap(String notice) {
        assertEquals(1, manager.traps.size());
        assertData(notice, manager.traps.getFirst());
    }
}
