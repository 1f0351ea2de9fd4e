package muslin.adapter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import muslin.engine.Engine;
import muslin.fabric.LinkRate;
import muslin.fabric.PortCounter;
import muslin.transport.QpSnapshot;
import muslin.transport.QpType;
import muslin.wire.Bth;
import muslin.wire.Deth;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.Pkey;
import muslin.wire.Route;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Marks, notices and the throttle. */
class CongestionNoticesTest extends MarkedPorts {
    private Throttle throttle(Throttle.Level level, int limit) {
        Throttle throttle = far.throttle();
        throttle.setTable(
                0,
                IntStream.rangeClosed(0, limit)
                        .map(index -> Throttle.entry(1, index))
                        .toArray(),
                limit);
        throttle.setLevel(0, level);
        throttle.setLevel(3, level);
        return throttle;
    }

    private Packet bare(int opcode, int sl) {
        Packet packet = packets.take(opcode, false, 0);
        near.address().address(packet, Route.local(1, FAR_LID, sl));
        Bth.PKEY.set(packet.headers, packet.bthAt(), Pkey.DEFAULT);
        Bth.DESTINATION_QPN.set(packet.headers, packet.bthAt(), qp.number());
        return packet;
    }

    private void notify(int sl, int times) {
        for (int i = 0; i < times; i++) {
            near.sendAtOnce(with(Bth.BECN, true, bare(Opcode.CNP.code(), sl)));
        }
        engine.advance(Engine.MICROSECOND);
    }

    private List<String> notices() {
        return replies.stream()
                .filter(reply -> Bth.BECN.isSet(reply.headers, reply.bthAt()))
                .map(reply -> reply.opcode().name())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"false,41", "true,1"})
    void prescanFindsAMarkAheadOfItsTurnAndMovesNothing(boolean prescan, int packetsBeforeNotice) {
        assertFalse(far.receivePath().prescans());
        slowHost(64, true, 64, false);
        far.receivePath().setPrescan(prescan);
        IntStream.range(0, 40).forEach(_ -> near.sendAtOnce(next()));
        near.sendAtOnce(with(Bth.FECN, true, next()));
        for (engine.advance(SERVICE_PS / 2); notices().isEmpty(); ) {
            engine.advance(SERVICE_PS);
        }
        assertEquals(packetsBeforeNotice * 16, data().softwareHead());
        finish();
        assertEquals(41, QpSnapshot.of(qp).expectedPsn());
    }

    @Test
    void prescanPassesOverErrorEntriesAndAbsentQps() {
        slowHost(64, false, 1, true);
        far.receivePath().setPrescan(true);
        near.sendAtOnce(next());
        near.sendAtOnce(with(Bth.FECN, true, next()));
        Packet stray = with(Bth.FECN, true, bare(Opcode.SEND_ONLY.code(), 0));
        Bth.DESTINATION_QPN.set(stray.headers, stray.bthAt(), 0x999);
        send(stray);
        assertEquals(List.of(), notices());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachMarkActsOnce(boolean prescan) {
        slowHost(256, true, 256, false);
        far.receivePath().setPrescan(prescan);
        Throttle throttle = throttle(new Throttle.Level(0, 1, 0, 0), 100);
        for (int i = 0; i < 200; i++) {
            Packet packet = next();
            packet.headers[packet.bthAt() + 4] = (byte) (i % 50 == 49 ? 0xC0 : 0);
            near.sendAtOnce(packet);
        }
        finish();
        assertEquals(Collections.nCopies(4, prescan ? "CNP" : "ACKNOWLEDGE"), notices());
        assertEquals(4, throttle.index(0));
        assertEquals(4, far.link().counters().get(PortCounter.RCV_FECN));
    }

    @ParameterizedTest
    @CsvSource({"0x11,", "0x80,", "0x10,CNP", "0x12,CNP"})
    void responsesEarnACnpButAcksAndCnpsNothing(int opcode, String notice) {
        send(with(Bth.FECN, true, bare(opcode, 0)));
        assertEquals(notice == null ? List.of() : List.of(notice), notices());
    }

    @Test
    void requestEarnsAnAckItDidNotAskForAndMulticastNothing() {
        send(with(Bth.FECN, true, write(0xC000, true)));
        send(with(Bth.ACK_REQUEST, false, with(Bth.FECN, true, next())));
        send(next());
        assertEquals(List.of("ACKNOWLEDGE"), notices());
        assertEquals(List.of(0, 1), replyPsns());
    }

    @Test
    void cnpGoesBackTheWayThatThePacketCame() {
        Packet datagram = packets.take(Opcode.UD_SEND.code(), true, 0);
        near.address()
                .address(
                        datagram,
                        new Route(1, FAR_LID, 5, 0, 0, new Route.Global(Grh.LINK_LOCAL_PREFIX, 0x21, 0, 0, 0, 1)));
        Bth.PKEY.set(datagram.headers, datagram.bthAt(), 0x7FFF);
        Bth.PSN.set(datagram.headers, datagram.bthAt(), 9);
        Bth.DESTINATION_QPN.set(datagram.headers, datagram.bthAt(), qp.number());
        Deth.SOURCE_QPN.set(datagram.headers, datagram.extensionAt(), 0x345);
        send(with(Bth.FECN, true, datagram));
        Packet cnp = replies.getFirst();
        assertEquals(
                List.of(0x80, 0, 0, 1, 0x345, 0x7FFF, 5, 5),
                List.of(
                        Bth.OPCODE.get(cnp.headers, cnp.bthAt()),
                        cnp.psn(),
                        cnp.payloadBytes(),
                        cnp.dlid(),
                        cnp.destinationQpn(),
                        Pkey.of(cnp),
                        cnp.sl(),
                        cnp.vl()));
        assertEquals(
                List.of(0x21L, 0x11L),
                List.of(Grh.SOURCE_GUID.get(cnp.headers, Lrh.BYTES), Grh.DESTINATION_GUID.get(cnp.headers, Lrh.BYTES)));
    }

    @Test
    void cnpIsLostWithoutASendBuffer() {
        far.link().setGapPs(Engine.MILLISECOND);
        for (int i = 0; i < 100; i++) {
            near.sendAtOnce(with(Bth.FECN, true, bare(Opcode.READ_RESPONSE_ONLY.code(), 0)));
        }
        finish();
        assertEquals(1 + 64, notices().size());
    }

    @Test
    void noticeRaisesItsSlsIndexAndTheTimerLowersIt() {
        Throttle throttle = throttle(new Throttle.Level(100, 3, 0, 2), 10);
        notify(3, 1);
        assertEquals(List.of(2, 5), List.of(throttle.index(0), throttle.index(3)));
        engine.advance(50 * Throttle.TICK_PS);
        notify(3, 2);
        assertEquals(10, throttle.index(3));
        // The later notices have not restarted the timer.
        engine.advance(49 * Throttle.TICK_PS);
        assertEquals(9, throttle.index(3));
        engine.advance(100 * Throttle.TICK_PS);
        assertEquals(8, throttle.index(3));
        finish();
        assertEquals(2, throttle.index(3));
        assertEquals(Engine.NEVER, engine.untilNextEventPs());
        assertFalse(throttle.setTable(30 * 64, new int[65], 0));
    }

    @Test
    void highestIndexPacesTheWholePort() {
        throttle(new Throttle.Level(0, 1, 0, 0), 10);
        notify(0, 2);
        notify(3, 7);
        burst(2);
        long gapPs = (Throttle.largestPacketPs(far.link()) >> 1) * 7;
        assertEquals(gapPs + LinkRate.DEFAULT.wireTimePs(30), replyPs.get(1) - replyPs.get(0));
    }

    @Test
    void logKeepsTheLast96AtOrAboveTheThreshold() {
        Throttle throttle = throttle(new Throttle.Level(0, 1, 3, 0), 10);
        notify(0, 2);
        notify(3, 102);
        Throttle.Log log = throttle.readLog();
        assertEquals(List.of(96, 100, 1 << 3), List.of(log.events().size(), log.count(), log.levels()));
        Throttle.Event last = log.events().getLast();
        assertEquals(new Throttle.Event(qp.number(), 0, 3, QpType.RC, 1, last.timePs()), last);
        assertEquals(new Throttle.Log(log.events(), 0, 0), throttle.readLog());
    }
}
