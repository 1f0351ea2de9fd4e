package muslin.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muslin.engine.Counters;
import muslin.engine.Engine;
import muslin.fabric.Link;
import muslin.fabric.LinkRate;
import muslin.fabric.LinkSpeed;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.transport.VerbsException;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The performance management agents of Omni-Path. */
class OmniPathCountersTest extends OmniPathStar {
    private static final String PORT_1 = "00".repeat(31) + "02";
    private static final long CYCLE_PS = 1242;

    /** The model's counters in the order of the mask that clears them. The gaps are for what cannot happen. */
    private static final PortCounter[] BY_BIT = {
        PortCounter.XMIT_DATA,
        PortCounter.RCV_DATA,
        PortCounter.XMIT_PACKETS,
        PortCounter.RCV_PACKETS,
        PortCounter.MULTICAST_XMIT_PACKETS,
        PortCounter.MULTICAST_RCV_PACKETS,
        PortCounter.XMIT_WAIT,
        null,
        PortCounter.RCV_FECN,
        PortCounter.RCV_BECN,
        null,
        null,
        null,
        null,
        PortCounter.MARKED_FECN,
        PortCounter.RCV_CONSTRAINT_ERRORS,
        PortCounter.RCV_SWITCH_RELAY_ERRORS,
        PortCounter.XMIT_DISCARDS,
        PortCounter.XMIT_CONSTRAINT_ERRORS,
        PortCounter.RCV_REMOTE_PHYSICAL_ERRORS,
        PortCounter.LOCAL_LINK_INTEGRITY_ERRORS,
        PortCounter.RCV_ERRORS,
        PortCounter.EXCESSIVE_BUFFER_OVERRUNS,
        null,
        PortCounter.LINK_ERROR_RECOVERIES,
        PortCounter.LINK_DOWNED,
        null
    };

    private Reply pma(int method, int lid, int attribute, int modifier, String data) {
        return ask(request(Mad.CLASS_PERFORMANCE, method, lid, attribute, modifier, bytes(data)));
    }

    private Reply status(int lid, int port, int lanes) {
        return pma(Mad.GET, lid, 0x40, ONE, "%02x000000 %08x".formatted(port, lanes));
    }

    private static List<Long> longs(Reply reply, int... offsets) {
        return IntStream.of(offsets).mapToObj(at -> reply.data().getLong(at)).toList();
    }

    @Test
    void laneRecordsFollowWithoutGapsAndCountFlits() {
        assertTrue(arrives(2, 100, 2) && arrives(5, 1000, 5) && arrives(5, 1000, 5));
        get(NODE2, 0x11, 0);
        Reply reply = status(2, 1, 0x8024);
        assertEquals(216 + 3 * 112, reply.bytes());
        // 32 bytes of headers and CRC, and padding to a whole flit. The SMP's reply has 176 + 48 bytes.
        assertEquals(List.of(17L, 1L, 258L, 2L, 32L, 1L), longs(reply, 216, 216 + 16, 328, 328 + 16, 440, 440 + 16));
        assertEquals(List.of(17 + 258 + 32L, 4L), longs(reply, 8, 24));
        // What an adapter never counts.
        assertEquals(Collections.nCopies(7, 0L), longs(reply, 64, 88, 96, 104, 112, 120, 136));
    }

    @Test
    void illegalLanesAreInvalidInEveryAttribute() {
        assertEquals(INVALID, status(2, 1, 0x0100).status());
        assertEquals(INVALID, pma(Mad.GET, 2, 0x42, ONE, PORT_1 + "00010000").status());
        assertEquals(INVALID, pma(Mad.GET, 2, 0x43, ONE, PORT_1 + "00004000").status());
    }

    @ParameterizedTest
    @CsvSource({"2, 0x41", "1, 0x42", "1, 0x43", "1, 0x44", "2, 0x44"})
    void aHostsPortMaskSelectsJustItsPort(int method, int attribute) {
        assertEquals(0, pma(method, 2, attribute, ONE, PORT_1).status());
        for (String mask : List.of(
                "00".repeat(32), "00".repeat(31) + "04", "00".repeat(31) + "06", "02" + "00".repeat(30) + "02")) {
            assertEquals(INVALID, pma(method, 2, attribute, ONE, mask).status(), mask);
        }
        assertEquals(INVALID, pma(method, 2, attribute, 2 * ONE, PORT_1).status());
    }

    @Test
    void portStatusTakesANumber() {
        assertEquals(1, status(2, 0, 0).octet(0));
        assertEquals(INVALID, status(2, 2, 0).status());
        assertEquals(INVALID, status(4, 4, 0).status());
        assertEquals(INVALID, pma(Mad.GET, 2, 0x40, 0, "01").status());
        assertEquals(1, status(Lrh.PERMISSIVE_LID, 1, 0).octet(0));
    }

    @Test
    void repliesHaveTheirSizes() {
        String twoPorts = "00".repeat(31) + "0a";
        assertEquals(40, pma(Mad.SET, 4, 0x41, ONE, twoPorts).bytes());
        Reply data = pma(Mad.GET, 4, 0x42, 2 * ONE, twoPorts + "00008001");
        assertEquals(
                List.of(40 + 2 * (136 + 2 * 104), 1, 5, 3),
                List.of(data.bytes(), data.octet(40), data.octet(47), data.octet(40 + 344)));
        assertEquals(
                40 + 2 * (96 + 9 * 8),
                pma(Mad.GET, 4, 0x43, 2 * ONE, twoPorts + "000080ff").bytes());
        assertEquals(40 + 2 * 72, pma(Mad.GET, 4, 0x44, 2 * ONE, twoPorts).bytes());
        assertEquals(5, status(4, 3, 0).octet(209));
        bench.port("node3").link().interrupt();
        assertEquals(0, status(4, 3, 0).octet(209));
    }

    @Test
    void otherRequestsAreUnsupportedAndLargeOnesRefused() {
        Reply info = pma(Mad.GET, 2, 1, 0, "");
        assertEquals(List.of("8080", 18), List.of(info.hex(0, 2), info.octet(7)));
        for (int attribute : List.of(1, 0x40, 0x42, 0x43)) {
            assertEquals(UNSUPPORTED, pma(Mad.SET, 2, attribute, ONE, PORT_1).status());
        }
        assertEquals(UNSUPPORTED, pma(Mad.GET, 2, 0x41, ONE, PORT_1).status());
        assertEquals(0x0100, status(2, 1, 0x1FFFF).status());
        assertEquals(INVALID, status(2, 1, 0xFFFF).status());
        assertEquals(
                INVALID,
                pma(Mad.GET, 4, 0x42, 2 * ONE, "00".repeat(31) + "06 000080ff").status());
    }

    @Test
    void eachBitClearsOneCounterOfThePortAndItsLanes() {
        Port port = bench.port("switch1:3");
        assertTrue(arrives(1, 64, 1));
        for (int bit = 0; bit < BY_BIT.length; bit++) {
            Stream.of(PortCounter.values()).forEach(counter -> port.counters().add(counter, 1));
            PortCounter.PER_LANE.forEach(
                    counter -> port.ledger().laneCounters(1).add(counter, 1));
            assertEquals(
                    0,
                    pma(Mad.SET, 4, 0x41, ONE, "00".repeat(31) + "08" + "%08x".formatted(1 << (31 - bit)))
                            .status());
            for (PortCounter counter : PortCounter.values()) {
                assertEquals(
                        counter == BY_BIT[bit],
                        port.counters().get(counter) == 0,
                        counter + " after bit " + (31 - bit));
            }
            for (PortCounter counter : PortCounter.PER_LANE) {
                assertEquals(
                        counter == BY_BIT[bit], port.ledger().laneCounters(1).get(counter) == 0);
            }
        }
    }

    @Test
    void discardsAreCountedAndClearedByLane() {
        setPort(NODE2, 0, 128, "71");
        assertFalse(arrives(1, 512, 1));
        assertEquals(List.of(1L, 0L, 1L), longs(pma(Mad.GET, 2, 0x43, ONE, PORT_1 + "00000003"), 40 + 24, 136, 144));
        pma(Mad.SET, 2, 0x41, ONE, PORT_1 + "ffffbfff");
        assertEquals(List.of(1L), longs(status(2, 1, 2), 216 + 104));
        pma(Mad.SET, 2, 0x41, ONE, PORT_1 + "00004000");
        assertEquals(List.of(0L, 0L), longs(status(2, 1, 2), 144, 216 + 104));
    }

    @Test
    void theSummaryAddsTheErrorsAtTheirResolution() {
        Counters<PortCounter> counters = bench.port("node2").counters();
        Stream.of(BY_BIT).skip(15).filter(Objects::nonNull).forEach(counters::increment);
        counters.add(PortCounter.LOCAL_LINK_INTEGRITY_ERRORS, 5 << 10);
        counters.add(PortCounter.LINK_ERROR_RECOVERIES, 7 << 3);
        assertEquals(List.of(9L + (5 << 10) + (7 << 3)), longs(pma(Mad.GET, 2, 0x42, ONE, PORT_1), 40 + 128));
        assertEquals(List.of(7L + 5 + 7), longs(pma(Mad.GET, 2, 0x42, ONE, PORT_1 + "00000000 00000021"), 40 + 128));
    }

    @Test
    void errorInfoKeepsTheFirstCulpritUntilItsBitClearsIt() {
        send(3, 2, 0, 0x8002, 256);
        send(3, 2, 0, 0x8003, 256);
        send(3, 77, 2, 0x8001, 256);
        bench.engine.advance(10 * Engine.MICROSECOND);
        assertEquals(
                "8000800200000003",
                pma(Mad.GET, 2, 0x44, ONE, PORT_1 + "ffffffff").hex(40 + 48, 8));
        assertEquals(
                "800000030200004d",
                pma(Mad.GET, 4, 0x44, ONE, "00".repeat(31) + "08").hex(40 + 56, 8));
        assertEquals(0x80, pma(Mad.SET, 2, 0x44, ONE, PORT_1 + "efffffff").octet(40 + 48));
        assertEquals(0, pma(Mad.SET, 2, 0x44, ONE, PORT_1 + "10000000").octet(40 + 48));
        assertEquals(2, bench.count("node2", PortCounter.RCV_CONSTRAINT_ERRORS));
    }

    @Test
    void waitingCountsInFlitTimesOfTheWidthThatItHad() {
        // VL1 gets no buffer, and so waits for as long as the test likes.
        set(NODE2, 0x8A, ONE, "0000 0000 0100 0000", 136);
        send(2, 3, 1, 0x8001, 64);
        Link link = bench.port("node2").link();
        var totals = new ArrayList<Long>();
        for (int lanes = 4; lanes >= 0; lanes--) {
            link.retrainTo(
                    lanes > 0
                            ? link.fullRate().degradedTo(lanes, LinkSpeed.EDR)
                            : link.fullRate().degradedTo(4, LinkSpeed.FDR));
            bench.engine.advance(1000 * CYCLE_PS);
            totals.add(lane("node2", 1, PortCounter.XMIT_WAIT));
        }
        assertEquals(List.of(2000L, 4666L, 8666L, 16_666L, 20_666L), totals);
        assertEquals(20_666, bench.count("node2", PortCounter.XMIT_WAIT));

        set(NODE2, 0x8A, ONE, "0000 0000 0100 0000 0100 0000", 136);
        long total = lane("node2", 1, PortCounter.XMIT_WAIT);
        assertEquals(List.of(0L, total), longs(status(2, 1, 3), 216 + 32, 328 + 32));
        pma(Mad.SET, 2, 0x41, ONE, PORT_1 + "02000000");
        assertEquals(List.of(0L, 0L), longs(status(2, 1, 3), 56, 328 + 32));
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 3, 1})
    void anIncastWaitsForHalfOfItsTime(int lanes) throws VerbsException {
        bench.ports().forEach(port -> port.link().retrainTo(LinkRate.of(lanes, LinkSpeed.EDR)));
        bench.stream(1, 3, 4 << 20);
        bench.stream(2, 3, 4 << 20);
        bench.engine.advance(10 * Engine.MILLISECOND);
        double cycles = bench.finishPs.getLast() / 2.0 / CYCLE_PS;
        Reply reply = status(2, 1, 3);
        assertEquals(8.0 / lanes, reply.data().getLong(216 + 32) / cycles, 0.4 / lanes);
        assertEquals(0, reply.data().getLong(328 + 32));
    }

    @Test
    void narrowCountersStick() {
        Counters<PortCounter> counters = bench.port("node2").counters();
        Stream.of(PortCounter.LINK_ERROR_RECOVERIES, PortCounter.LINK_DOWNED, PortCounter.RCV_ERRORS)
                .forEach(counter -> counters.add(counter, 1L << 33));
        Reply reply = status(2, 1, 0);
        assertEquals(List.of("0000000200000000", "ffffffffffffffff00"), List.of(reply.hex(176, 8), reply.hex(200, 9)));
        Mad old = Prober.toLid(Mad.CLASS_PERFORMANCE, 0x12, 2);
        assertEquals("0000ffffffff", Prober.data(prober.ask(old).bytes(), 10).substring(8));
    }
}
