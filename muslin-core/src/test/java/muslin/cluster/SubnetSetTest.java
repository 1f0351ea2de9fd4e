package muslin.cluster;

import static muslin.cluster.Prober.assertData;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import muslin.engine.Counters;
import muslin.engine.Engine;
import muslin.fabric.Discard;
import muslin.fabric.Link;
import muslin.fabric.LinkRate;
import muslin.fabric.Partition;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.fabric.PortState;
import muslin.transport.VerbsException;
import muslin.wire.Grh;
import muslin.wire.Mad;
import muslin.wire.Pkey;
import muslin.wire.Route;
import muslin.wire.TimeoutCode;
import muslin.wire.ib.ClassPortInfo;
import muslin.wire.ib.NodeInfo;
import muslin.wire.ib.PortInfo;
import muslin.wire.ib.Smp;
import muslin.wire.ib.SwitchInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a manager sets acts on the links and on the traffic. */
class SubnetSetTest extends ManagedStar {
    @Test
    void setsAloneMakeAFabricThatCarriesDataAndHasNothingToReport() throws VerbsException {
        bench.write(2, 3, 10_000, 0);

        assertEquals(List.of(), bench.engine.journal().entries());
    }

    @Test
    void packetsFollowTheLinearTableUpToItsTop() {
        assertData("ff01020300 02 ff", manager.set(SWITCH, Smp.LINEAR_TABLE, 0, "ff01020300 02 09"));
        assertFalse(reaches(2, 3, 5, Pkey.DEFAULT, 8));

        manager.set(SWITCH, SwitchInfo.ID, 0, "00000000 00000006");

        assertTrue(reaches(2, 3, 5, Pkey.DEFAULT, 8));
        assertEquals(
                Mad.INVALID_VALUE,
                manager.set(SWITCH, SwitchInfo.ID, 0, "00000000 0000c000").get(Mad.STATUS));
        assertEquals(
                Mad.INVALID_VALUE,
                manager.set(SWITCH, Smp.LINEAR_TABLE, 768, "").get(Mad.STATUS));
    }

    @Test
    void packetsFollowTheMulticastTableUpToItsTop() {
        assertData("0000 000d", manager.set(SWITCH, Smp.MULTICAST_TABLE, 1, "0000 ff0d"));
        assertTrue(reaches(2, 3, 0xC021, Pkey.DEFAULT, 8));
        assertFalse(reaches(1, 3, 0xC021, Pkey.DEFAULT, 8));

        manager.set(SWITCH, SwitchInfo.ID, 0, "00000000 00000004 00000000 00000000 0000c020");

        assertFalse(reaches(2, 3, 0xC021, Pkey.DEFAULT, 8));
        assertEquals(
                Mad.OK,
                manager.set(SWITCH, Smp.MULTICAST_TABLE, 511, "0002".repeat(32)).get(Mad.STATUS));
        assertEquals(
                Mad.INVALID_VALUE,
                manager.get(SWITCH, Smp.MULTICAST_TABLE, 1 << 28).get(Mad.STATUS));
    }

    @Test
    void portGoesFromInitThroughArmedAndNoOtherWay() {
        manager.setPort(NODE2, 1, PortInfo.STATE, PortState.DOWN.code());

        assertEquals(PortState.INIT, bench.port("switch1:2").state());
        for (int code : new int[] {2, 4, 5}) {
            assertEquals(Mad.INVALID_VALUE, manager.setPort(NODE2, 1, PortInfo.STATE, code));
        }
        assertEquals(PortState.INIT, bench.port("node2").state());
    }

    @Test
    void disabledPortStaysDownThroughAFaultsEndUntilItIsEnabled() {
        Link link = bench.port("node2").link();
        link.interrupt();
        manager.setPort(SWITCH, 2, PortInfo.PHYSICAL_STATE, Port.PHYSICALLY_DISABLED);
        link.restore();

        assertEquals(
                List.of(3, 2),
                List.of(
                        bench.port("switch1:2").physicalState(),
                        bench.port("node2").physicalState()));
        assertFalse(reaches(2, 3, 2, Pkey.DEFAULT, 8));
        assertJournalSays("disabled");
        manager.setPort(SWITCH, 2, PortInfo.PHYSICAL_STATE, Port.PHYSICALLY_POLLING);
        assertEquals(PortState.INIT, bench.port("node2").state());
    }

    @Test
    void linkTrainsToWhatBothEndsAndTheCableAllow() {
        Port port = bench.port("node2");
        assertEquals(Mad.INVALID_VALUE, manager.setPort(SWITCH, 2, PortInfo.WIDTH_ENABLED, 8));
        manager.setPort(NODE2, 1, PortInfo.EXTENDED_SPEED_ENABLED, PortInfo.NO_EXTENDED_SPEEDS);
        port.link().retrainTo(LinkRate.parse("2xHDR"));
        assertEquals("2xQDR", port.rate().toString());

        manager.setPort(NODE2, 1, PortInfo.WIDTH_ENABLED, 1);
        manager.setPort(SWITCH, 2, PortInfo.WIDTH_ENABLED, 2);
        port.retrain();
        assertEquals(PortState.DOWN, port.state());

        manager.setPort(SWITCH, 2, PortInfo.WIDTH_ENABLED, 255);
        port.retrain();
        assertEquals(LinkRate.parse("1xQDR"), port.rate());
    }

    @Test
    void packetAboveTheNeighborMtuIsDiscarded() {
        manager.setPort(SWITCH, 2, PortInfo.NEIGHBOR_MTU, 2);

        assertTrue(reaches(2, 3, 2, Pkey.DEFAULT, 512));
        assertFalse(reaches(2, 3, 2, Pkey.DEFAULT, 513));
        assertEquals(1, bench.port("switch1:2").ledger().discards().get(Discard.NEIGHBOR_MTU));
        assertEquals(Mad.INVALID_VALUE, manager.setPort(SWITCH, 2, PortInfo.NEIGHBOR_MTU, 6));
    }

    @Test
    void levelTakesTheLaneOfItsPairOfPortsIfThatIsInOperation() {
        manager.setPort(SWITCH, 2, PortInfo.OPERATIONAL_VLS, 2);
        assertFalse(reaches(2, 3, 2, Pkey.DEFAULT, 8));

        manager.set(SWITCH, Smp.SL_TO_VL_TABLE, 0x0302, "000001");

        assertTrue(reaches(2, 3, 2, Pkey.DEFAULT, 8));
        assertFalse(reaches(2, 1, 2, Pkey.DEFAULT, 8));
        manager.set(SWITCH, Smp.SL_TO_VL_TABLE, 0x30000, "000001");
        assertTrue(reaches(2, 1, 2, Pkey.DEFAULT, 8));
        assertEquals(2, bench.port("node2").ledger().laneCounters(1).get(PortCounter.RCV_PACKETS));
        assertEquals(Mad.INVALID_VALUE, manager.setPort(SWITCH, 2, PortInfo.OPERATIONAL_VLS, 5));
    }

    @Test
    void laneThatNoTableServesLosesItsHeadsAndThenStalls() {
        manager.set(SWITCH, Smp.ARBITRATION_TABLE, 0x10002, "0040");
        manager.setPort(SWITCH, 2, PortInfo.HEAD_LIFE, 8);
        manager.setPort(SWITCH, 2, PortInfo.STALL_COUNT, 2);
        Counters<Discard> discards = bench.port("switch1:2").ledger().discards();
        for (int i = 0; i < 5; i++) {
            assertFalse(reaches(2, 3, 2, Pkey.DEFAULT, 8));
        }

        bench.engine.advance(TimeoutCode.durationPs(8));
        assertEquals(1, discards.get(Discard.HEAD_OF_QUEUE_LIFETIME));
        bench.engine.advance(TimeoutCode.durationPs(8));
        assertEquals(5, discards.get(Discard.HEAD_OF_QUEUE_LIFETIME));
        manager.set(SWITCH, Smp.ARBITRATION_TABLE, 0x30002, "0501");
        assertTrue(reaches(2, 3, 2, Pkey.DEFAULT, 8));
    }

    @ParameterizedTest
    @CsvSource({
        "8011,8011,8011,0,0",
        "0011,0011,8011,0,0",
        "0011,8011,8011,1,0",
        "8022,8011,8011,1,0",
        "0011,0011,0011,0,1",
        "8011,8011,8022,0,1",
        "0000,0000,8011,1,0"
    })
    void switchPortsEnforcePartitions(String senderHas, String sent, String receiverHas, int inbound, int outbound) {
        manager.set(SWITCH, Smp.PKEY_TABLE, 3 << 16, "ffff" + senderHas);
        manager.set(SWITCH, Smp.PKEY_TABLE, 2 << 16, "ffff" + receiverHas);
        manager.setPort(SWITCH, 3, PortInfo.ENFORCES_INBOUND, 1);
        manager.setPort(SWITCH, 2, PortInfo.ENFORCES_OUTBOUND, 1);

        assertEquals(inbound + outbound == 0, reaches(2, 3, 2, HexFormat.fromHexDigits(sent), 8));
        assertEquals(inbound, bench.count("switch1:3", PortCounter.RCV_CONSTRAINT_ERRORS));
        assertEquals(outbound, bench.count("switch1:2", PortCounter.XMIT_CONSTRAINT_ERRORS));
    }

    @Test
    void configuredPartitionsReachThePortsAndTheSwitch() {
        Partition.install(
                List.of(
                        new Partition(
                                0x11,
                                Set.of(address(1).guid()),
                                Set.of(address(2).guid())),
                        new Partition(0x7FFF, Set.of(address(1).guid()), Set.of())),
                bench.cluster.nodes());

        assertData("7fff 0011 0000", manager.get(NODE2, Smp.PKEY_TABLE, 0));
        assertTrue(reaches(2, 1, 2, 0x8011, 8));
        assertFalse(reaches(1, 3, 1, 0x8011, 8));
        assertFalse(reaches(2, 3, 2, 0x7FFF, 8));
    }

    @Test
    void watchersHearOfRealChangesOnly() {
        var changes = new ArrayList<String>();
        address(2).watch(change -> changes.add(change.name()));
        String own = HexFormat.of().toHexDigits(address(2).guid());

        for (int twice = 0; twice < 2; twice++) {
            manager.setPort(NODE2, 1, PortInfo.LID, 7);
            manager.setPort(NODE2, 1, PortInfo.SM_SL, 1);
            manager.set(NODE2, Smp.PKEY_TABLE, 0, "ffff 8001");
            assertData(
                    own + "0000000000000099",
                    manager.set(NODE2, Smp.GUID_INFO, 0, "1111111111111111 0000000000000099"));
        }
        assertEquals(Mad.INVALID_VALUE, manager.setPort(NODE2, 1, PortInfo.LID, 0xC000));

        assertEquals(List.of("LID", "MANAGER", "PKEYS", "GIDS"), changes);
        assertTrue(address(2).hasGid(1));
    }

    @Test
    void portAnswersFromTheAliasThatWasAsked() {
        manager.set(NODE2, Smp.GUID_INFO, 0, "00".repeat(23) + "99");
        var toAlias = new Route(1, 2, 0, 0, 0, new Route.Global(Grh.LINK_LOCAL_PREFIX, 0x99, 0, 0, 0, 1));

        Mad answer = manager.ask(
                Prober.toLid(Mad.CLASS_PERFORMANCE, ClassPortInfo.ID, 2).via(toAlias));

        assertEquals(0x99, answer.route().global().guid());
    }

    @Test
    void ledIsSwitchedButTheDescriptionIsReadOnly() {
        manager.set(SWITCH, Smp.LED_INFO, 0, "80");

        assertData("80000000", manager.get(SWITCH, Smp.LED_INFO, 0));
        assertEquals(
                Mad.UNSUPPORTED_ATTRIBUTE,
                manager.set(SWITCH, Smp.NODE_DESCRIPTION, 0, "41").get(Mad.STATUS));
    }

    @ParameterizedTest
    @CsvSource({"0,1234", "1,0", "2,"})
    void managementKeyGuardsThePortUntilItsLeaseRunsOut(int protection, Long shown) {
        manager.setPort(NODE2, 1, bytes -> {
            PortInfo.M_KEY.set(bytes, AT, 1234);
            PortInfo.M_KEY_PROTECTION.set(bytes, AT, protection);
            PortInfo.M_KEY_LEASE.set(bytes, AT, 2);
        });
        assertNull(manager.set(NODE2, Smp.LED_INFO, 0, "80"));
        bench.engine.advance(Engine.SECOND);
        manager.managementKey = 1234;
        assertEquals(
                1,
                PortInfo.M_KEY_VIOLATIONS.get(manager.get(NODE2, PortInfo.ID, 1).bytes(), AT));
        manager.managementKey = 0;
        assertNull(manager.set(NODE2, Smp.LED_INFO, 0, "80"));

        bench.engine.advance(2 * Engine.SECOND - Engine.MILLISECOND);
        assertEquals(shown, keyOfNode2());
        bench.engine.advance(Engine.MILLISECOND);
        assertEquals(1234, keyOfNode2());
        assertData("00", manager.get(NODE2, Smp.LED_INFO, 0));
    }

    private Long keyOfNode2() {
        Mad answer = manager.get(NODE2, PortInfo.ID, 1);
        return answer == null ? null : PortInfo.M_KEY.get(answer.bytes(), AT);
    }

    @Test
    void noSmpBreaksTheModel() {
        var random = new SplittableRandom(1);
        for (int i = 0; i < 20_000; i++) {
            byte[] data = new byte[Smp.DATA_BYTES];
            random.nextBytes(data);
            Arrays.fill(data, 0, Long.BYTES, (byte) 0);
            int modifier = random.nextInt() & (random.nextBoolean() ? 0x0003_0003 : -1);
            bench.ports().filter(port -> port.state() == PortState.DOWN).forEach(Port::enable);
            manager.set(
                    List.of("", SWITCH, NODE2).get(i % 3),
                    random.nextInt(0x10, 0x1C),
                    modifier,
                    HexFormat.of().formatHex(data));
        }

        assertNotNull(manager.get("", NodeInfo.ID, 0));
        assertNotEquals(1, address(1).lid());
    }
}
