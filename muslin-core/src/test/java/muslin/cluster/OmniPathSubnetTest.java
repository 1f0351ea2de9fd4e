package muslin.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import muslin.engine.Engine;
import muslin.fabric.Arbiter;
import muslin.fabric.EndPort;
import muslin.fabric.Link;
import muslin.fabric.LinkSpeed;
import muslin.fabric.Node;
import muslin.fabric.PortCounter;
import muslin.mgmt.opa.OpaAgents;
import muslin.transport.VerbsException;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Route;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The subnet management agents of Omni-Path, and what their settings do to traffic. */
class OmniPathSubnetTest extends OmniPathStar {
    private static final int STARTED = 1 << 9;

    @Test
    void capacitiesAreCountsThatCannotBeSet() {
        Reply reply = setPort(
                NODE2, ONE, info -> info.put(9, (byte) 4).put(14, (byte) 1).put(15, (byte) 2));
        assertEquals(List.of(0, 8, 16, 16), List.of(reply.status(), reply.octet(9), reply.octet(14), reply.octet(15)));
    }

    @Test
    void highLimitKeepsEightBitsAndOperationalLanesAreBounded() {
        assertEquals("0034", setPort(NODE2, 0, 10, "1234").hex(10, 2));
        assertEquals(0x34, bench.port("node2").arbiter().highLimit());
        assertEquals(3, setPort(NODE2, 0, 25, "03").octet(25));
        assertEquals(3, setPort(NODE2, 0, 25, "00").octet(25));
        Reply refused = setPort(NODE2, 0, 25, "09");
        assertEquals(List.of(INVALID, 3), List.of(refused.status(), refused.octet(25)));
        assertTrue(arrives(2, 64, 2));
        assertFalse(arrives(3, 64, 3));
    }

    @Test
    void eachLaneHasItsOwnMtu() {
        assertEquals("7777777700000004" + "00".repeat(8), get(NODE2, 0x15, ONE).hex(128, 16));
        Reply reply = setPort(NODE2, 0, 128, "1560 7777 5555 5551 55");
        assertEquals(List.of(0, "156077770000000400"), List.of(reply.status(), reply.hex(128, 9)));
        assertEquals(List.of(true, false), List.of(arrives(0, 256, 0), arrives(0, 260, 0)));
        assertEquals(List.of(true, false), List.of(arrives(2, 8192, 2), arrives(2, 8196, 2)));
        assertEquals(List.of(true, false), List.of(arrives(4, 10_240, 4), arrives(3, 4, 3)));
        assertEquals(3, bench.count("node2", PortCounter.XMIT_DISCARDS));
        reply = setPort(NODE2, 0, 128, "8111 1111 0000 000f");
        assertEquals(List.of(INVALID, "7111111100000004"), List.of(reply.status(), reply.hex(128, 8)));
    }

    @Test
    void goodFieldsApplyBesideABadOneButNotBesideAWideLid() {
        Reply reply = setPort(
                NODE2, ONE, info -> info.putInt(0, 0xC000).put(23, (byte) 3).putInt(108, 9));
        assertEquals(
                List.of(INVALID, 2, 3, 9),
                List.of(
                        reply.status(),
                        reply.data().getInt(0),
                        reply.octet(23),
                        reply.data().getInt(108)));
        for (int lidAt : List.of(0, 108)) {
            reply = setPort(NODE2, ONE, info -> info.putInt(lidAt, 1 << 24).put(23, (byte) 5));
            assertEquals(List.of(INVALID, 3), List.of(reply.status(), reply.octet(23)));
        }
        assertEquals(
                INVALID, setPort(NODE2, 2 * ONE, info -> info.put(23, (byte) 5)).status());
        assertEquals(3, get(NODE2, 0x15, ONE).octet(23));
    }

    @Test
    void armingNeedsAStartedConfigurationAndActivatingAnArmedNeighbor() {
        takeOver();
        assertEquals(INVALID, setPort(NODE2, 0, 19, "03").status());
        assertEquals("00200052", get(NODE2, 0x15, ONE | STARTED).hex(16, 4));
        assertEquals(INVALID, setPort(NODE2, 0, 19, "04").status());
        assertEquals("00200053", setPort(NODE2, 0, 19, "03").hex(16, 4));
        assertEquals("00100052", get(SWITCH, 0x87, ONE | 2).hex(0, 4));
        assertEquals(INVALID, setPort(NODE2, 0, 19, "04").status());
        assertEquals(
                "00300053", set(SWITCH, 0x87, ONE | STARTED | 2, "00000003", 8).hex(0, 4));
        assertEquals("00300054", setPort(NODE2, 0, 19, "04").hex(16, 4));

        Reply bounced = setPort(SWITCH, 2, 19, "01");
        assertEquals(List.of("00000052", 39), List.of(bounced.hex(16, 4), bounced.octet(45)));
        assertEquals(39, get(NODE2, 0x15, ONE).octet(46));
    }

    @Test
    void arbitrationHasFourSectionsOfWhichTwoCanBeSet() {
        Reply low = set(NODE2, 0x18, ONE, "0003 0101" + "0200".repeat(14) + "0707", 256);
        assertEquals(
                List.of(0, 256, "00030101", "0000"), List.of(low.status(), low.bytes(), low.hex(0, 4), low.hex(32, 2)));
        assertEquals("0509", set(NODE2, 0x18, ONE | 1 << 16, "0509", 256).hex(0, 2));
        assertEquals(
                new Arbiter.Entry(5, 9),
                bench.port("node2").arbiter().table(true).getFirst());
        for (int section = 2; section <= 3; section++) {
            assertEquals(256, get(NODE2, 0x18, ONE | section << 16).bytes());
            assertEquals(
                    UNSUPPORTED, set(NODE2, 0x18, ONE | section << 16, "", 256).status());
        }
        assertEquals(INVALID, get(NODE2, 0x18, ONE | 4 << 16).status());
    }

    @Test
    void weightsDivideTheWire() {
        set(NODE2, 0x18, ONE, "0033 0111", 256);
        for (int i = 0; i < 60; i++) {
            send(2, 3, i % 2, 0x8001, 1024);
        }
        // The time of 32 packets, each of 17 blocks.
        bench.engine.advance(32 * bench.port("node2").rate().wireTimePs(1058) - 1);
        assertEquals(
                List.of(24L, 8L),
                List.of(lane("node2", 0, PortCounter.XMIT_PACKETS), lane("node2", 1, PortCounter.XMIT_PACKETS)));
    }

    @Test
    void aPacketGoesFromItsLevelToAChannelAndFromThereToALane() {
        assertEquals(0, set(NODE2, 0x17, 0, "00 11", 32).status());
        assertEquals(INVALID, set(NODE2, 0x84, ONE, "00".repeat(17) + "06", 32).status());
        assertEquals(
                0, set(NODE2, 0x84, ONE | 1 << 12, "00".repeat(17) + "06", 32).status());
        assertEquals(
                0,
                set(SWITCH, 0x81, ONE | 2 << 8 | 3, "00".repeat(17) + "03", 32).status());
        assertTrue(arrives(1, 64, 3));
        assertEquals(1, lane("node2", 6, PortCounter.XMIT_PACKETS));

        set(SWITCH, 0x81, ONE | 3 << 16 | 1 << 8 | 1, "00".repeat(17) + "0f", 32);
        assertEquals("0f", get(SWITCH, 0x81, 2 * ONE | 3 << 8 | 1).hex(32 + 17, 1));
        assertFalse(arrives(1, 64, 3));
        assertEquals(1, bench.count("switch1:2", PortCounter.RCV_SWITCH_RELAY_ERRORS));
    }

    @Test
    void lanesShareThePoolOfTheBuffer() {
        // Nothing leaves the switch for node3, so node2 sends until its buffer is full.
        assertEquals(0, set(SWITCH, 0x8A, ONE | 3, "", 136).status());
        assertEquals(INVALID, set(NODE2, 0x8A, ONE, "0000 1000 0100 0000", 136).status());
        Reply reply = set(NODE2, 0x8A, ONE, "0000 0044 0022 0044 0011 0044", 136);
        assertEquals("000000440022004400110044", reply.hex(0, 12));
        for (int vl = 0; vl < 2; vl++) {
            for (int i = 0; i < 10; i++) {
                send(2, 3, vl, 0x8001, 1024);
            }
            bench.engine.advance(10 * Engine.MICROSECOND);
        }
        assertEquals(
                List.of(2 + 4L, 1L),
                List.of(lane("node2", 0, PortCounter.XMIT_PACKETS), lane("node2", 1, PortCounter.XMIT_PACKETS)));
        set(SWITCH, 0x8A, ONE | 3, "0000 0000 0011 0000 0011 0000", 136);
        assertEquals(
                List.of(10L, 10L),
                List.of(lane("node3", 0, PortCounter.RCV_PACKETS), lane("node3", 1, PortCounter.RCV_PACKETS)));
    }

    @Test
    void aHeadOutlivesOnlyItsOwnLanesLifetime() {
        set(SWITCH, 0x8A, ONE | 3, "", 136);
        assertEquals("1f01", setPort(SWITCH, 3, 144, "1f01").hex(144, 2));
        assertFalse(arrives(0, 64, 0) || arrives(1, 64, 1));
        Reply status = ask(request(Mad.CLASS_PERFORMANCE, Mad.GET, 4, 0x40, ONE, bytes("03000000 00000003")));
        assertEquals(
                List.of(1L, 0L, 1L),
                Stream.of(64, 216 + 40, 328 + 40)
                        .map(at -> status.data().getLong(at))
                        .toList());
        set(SWITCH, 0x8A, ONE | 3, "0000 0000 0011", 136);
        assertEquals(1, lane("node3", 0, PortCounter.RCV_PACKETS));
    }

    @Test
    void congestionSettingsMarkAndThrottle() throws VerbsException {
        set(SWITCH, 0x8D, 0, "00000015" + "ff".repeat(32) + "00".repeat(32) + "f0", 80);
        assertEquals(
                "0001 0000 0004".replace(" ", ""),
                set(NODE2, 0x91, ONE, "0001 0000 0004", 136).hex(0, 6));
        assertEquals(
                "0100ffff0100",
                set(NODE2, 0x90, 0, "00000001 0001 0100ffff0100", 200).hex(6, 6));
        bench.stream(1, 3, 1 << 20);
        bench.stream(2, 3, 1 << 20);
        bench.engine.advance(2 * Engine.MILLISECOND);
        assertEquals(2, bench.finishPs.size());
        assertEquals(1, bench.host(2).adapter().endPort(1).throttle().index(0));
        assertTrue(bench.finishPs.getLast() > 2 * bench.finishPs.getFirst(), "node2 rests for four packets after each");

        Reply log = get(NODE2, 0x8F, 0);
        assertEquals(
                List.of(2, 1, 3), List.of(log.octet(0), log.octet(8), log.data().getInt(12 + 8)));
        assertEquals(bench.count("node2", PortCounter.RCV_BECN), log.data().getChar(2));
        log = get(SWITCH, 0x8C, 0);
        assertEquals(
                List.of(1, 1 << 3, 3),
                List.of(log.octet(0), log.octet(39), log.data().getInt(40 + 4)));
    }

    @Test
    void anAggregateIsAnsweredInPlaceUpToItsFirstFailure() {
        String description = "0010 0008 00000000" + "00".repeat(64);
        String tooShort = "0011 0002 00000000" + "00".repeat(16);
        Reply reply = ask(directed(Mad.GET, SWITCH, 0x80, 3, bytes(description + tooShort + description)));
        assertEquals(List.of(INVALID, 72 + 24 + 72), List.of(reply.status(), reply.bytes()));
        assertEquals("0010000800000000" + HexFormat.of().formatHex("switch1".getBytes(UTF_8)), reply.hex(0, 15));
        assertEquals(List.of("00118002", "001000080000000000"), List.of(reply.hex(72, 4), reply.hex(96, 9)));
        assertEquals(
                UNSUPPORTED,
                ask(directed(Mad.GET, SWITCH, 0x80, 1, bytes("0080 0000 00000001")))
                        .status());
        assertEquals(
                INVALID,
                ask(directed(Mad.GET, SWITCH, 0x80, 2, bytes(description))).status());
    }

    @Test
    void packetsFollowTheForwardingTables() {
        assertEquals("ff0102ff00", set(SWITCH, 0x19, ONE, "ff 01 02 09 00", 64).hex(0, 5));
        assertFalse(arrives(0, 64, 0));
        assertEquals(
                "000000000000000c",
                set(SWITCH, 0x1B, ONE | 1, "00".repeat(8) + "ff".repeat(7) + "0c", 64)
                        .hex(8, 8));
        for (String top : List.of("f0000008", "f0000009")) {
            assertEquals(
                    top,
                    set(SWITCH, 0x12, 0, "00".repeat(12) + "00000004" + top, 88).hex(16, 4));
            send(2, 0xC009, 0, 0x8001, 64);
            bench.engine.advance(10 * Engine.MICROSECOND);
        }
        assertEquals(1, bench.count("node3", PortCounter.MULTICAST_RCV_PACKETS));
    }

    @Test
    void aRouteMayGoByLidAndThenDirected() {
        Mad mad = directed(Mad.GET, "3", 0x11, 0, new byte[0]);
        ByteBuffer.wrap(mad.bytes()).putInt(32, 1);
        assertEquals(
                bench.host(3).adapter().guid(),
                ask(mad.via(Route.local(1, 4, 0))).data().getLong(16));
    }

    @ParameterizedTest
    @CsvSource({
        "1 2, 0x15, 0",
        "1 2, 0x15, 0x02000000",
        "1, 0x15, 0x02000003",
        "1, 0x87, 0x05000000",
        "1, 0x11, 1",
        "1, 0x12, 1",
        "1, 0x16, 0x01000001",
        "1, 0x16, 0x01040000",
        "1, 0x17, 1",
        "1, 0x19, 0",
        "1, 0x19, 0x01000300",
        "1, 0x19, 0x1E000000",
        "1, 0x1B, 0x01400000",
        "1, 0x1B, 0x01000800",
        "1, 0x81, 0x02000103",
        "1, 0x8E, 0x05000000",
        "1 2, 0x91, 0x0100001F",
        "1 2, 0x91, 0x0F000000",
        "1, 0x80, 0"
    })
    void badModifiersAreInvalid(String path, int attribute, int modifier) {
        assertEquals(INVALID, get(path, attribute, modifier).status());
    }

    @Test
    void shortSetsAndStrangeRequestsAreRefused() {
        assertEquals(INVALID, set(NODE2, 0x15, ONE, "", 240).status());
        assertEquals(INVALID, set(SWITCH, 0x19, 2 * ONE, "", 64).status());
        assertEquals(INVALID, set(NODE2, 0x16, ONE, "8001 ffff", 64).status());
        assertEquals(UNSUPPORTED, set(NODE2, 0x11, 0, "", 48).status());
        assertEquals(UNSUPPORTED, get(NODE2, 0x12, 0).status());
        assertEquals(UNSUPPORTED, get(SWITCH, 0x32, 0).status());
        assertEquals(UNSUPPORTED, prober.get(NODE2, 0x15, 0).get(Mad.STATUS));
        Mad old = directed(Mad.GET, NODE2, 0x11, 0, new byte[0]);
        old.bytes()[2] = 1;
        assertEquals(Mad.BAD_VERSION, ask(old).status());
        assertTrue(arrives(0, 64, 0));
    }

    /** A request of any length and content is answered or dropped. */
    @Test
    void noRequestBreaksAnAgent() {
        var random = new SplittableRandom(7);
        int[] attributes = {
            1, 0x10, 0x11, 0x12, 0x15, 0x16, 0x17, 0x18, 0x19, 0x1B, 0x20, 0x31, 0x40, 0x41, 0x42, 0x43, 0x44, 0x80,
            0x81, 0x82, 0x84, 0x85, 0x87, 0x8A, 0x8B, 0x8C, 0x8D, 0x8E, 0x8F, 0x90, 0x91
        };
        takeOver();
        int answered = 0;
        for (int i = 0; i < 20_000; i++) {
            byte[] data = new byte[random.nextInt(2017)];
            for (int spots = random.nextInt(200); spots > 0 && data.length > 0; spots--) {
                data[random.nextInt(Math.min(data.length, 1 + random.nextInt(300)))] = (byte) random.nextInt(256);
            }
            int modifier = random.nextInt(4) << 24 | ((1 << random.nextInt(40)) & 0xFF_FFFF) | random.nextInt(3);
            int managementClass = random.nextInt(4) == 0 ? Mad.CLASS_PERFORMANCE : Mad.CLASS_SUBNET;
            int attribute = attributes[random.nextInt(attributes.length)];
            // Straight to the agent, since the Sets soon leave no route and no key.
            boolean toSwitch = random.nextBoolean();
            Node node = toSwitch
                    ? bench.cluster.switches().getFirst()
                    : bench.host(2).adapter();
            EndPort port = node.endPorts().getFirst();
            port.managementKey().set(0, 0, 0);
            var replies = new ArrayList<Mad>();
            var listeners = new ArrayList<MadPort.Listener>();
            OpaAgents.answerAt(bench.engine, node, port, new MadPort() {
                @Override
                public void send(Mad mad) {
                    replies.add(mad);
                }

                @Override
                public void listen(Listener listener) {
                    listeners.add(listener);
                }
            });
            Mad mad = request(managementClass, 1 + random.nextInt(2), 1, attribute, modifier, data);
            if (listeners.stream().anyMatch(listener -> listener.take(mad))) {
                answered += replies.getFirst().get(Mad.STATUS) == Mad.OK ? 1 : 0;
                assertTrue(replies.getFirst().bytes().length <= Mad.LONGEST_BYTES);
            }
        }
        assertTrue(answered > 500, answered + " were valid");
    }

    @Test
    void trapsTellOfLinksWidthsAndKeys() {
        bench.cluster
                .nodes()
                .forEach(node -> node.endPorts().forEach(port -> port.address().setSmLid(1)));
        Link link = bench.port("node2").link();
        link.retrainTo(link.fullRate().degradedTo(3, LinkSpeed.EDR));
        Reply info = get(NODE2, 0x15, ONE);
        assertEquals(List.of("54", "0008", "00040004"), List.of(info.hex(19, 1), info.hex(58, 2), info.hex(64, 4)));
        send(3, 2, 0, 0x8002, 256);
        bench.engine.advance(6 * Engine.MILLISECOND);
        assertEquals(List.of("257 from 2 about 3", "2048 from 2 about 2", "2048 from 4 about 4"), traps());

        // It may no longer go on with three lanes, and so trains anew.
        info = setPort(SWITCH, 2, 62, "0008");
        assertEquals(List.of("52", "0004", 41), List.of(info.hex(19, 1), info.hex(58, 2), info.octet(45)));
        bench.cluster.manager().resign();
        bench.cluster.switches().getFirst().endPorts().getFirst().address().setSmLid(1);
        bench.engine.advance(6 * Engine.MILLISECOND);
        assertEquals(List.of("128 from 4 about 4", "144 from 4 about 4"), traps());
    }

    private List<String> traps() {
        List<String> seen = prober.traps.stream()
                .map(trap -> ByteBuffer.wrap(trap.bytes()))
                .sorted(Comparator.comparingInt(trap -> trap.getChar(36) << 8 | trap.getInt(40)))
                .map(trap -> (int) trap.getChar(36) + " from " + trap.getInt(40) + " about " + trap.getInt(64))
                .toList();
        prober.traps.clear();
        return seen;
    }
}
