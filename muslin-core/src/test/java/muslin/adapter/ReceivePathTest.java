package muslin.adapter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muslin.engine.Engine;
import muslin.fabric.PortCounter;
import muslin.fabric.PortState;
import muslin.transport.QpSnapshot;
import muslin.transport.TransportCounter;
import muslin.wire.Aeth;
import muslin.wire.Bth;
import muslin.wire.Packet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The receive header queue. */
class ReceivePathTest extends MarkedPorts {
    private static ReceiveSettings layout(int entries, int words, boolean tailMode) {
        return new ReceiveSettings(entries, words, tailMode, 1, 1, false, 0, false);
    }

    @Test
    void positionsAreWordOffsetsThatWrap() {
        far.receivePath().configure(layout(64, 16, false));
        burst(63);
        assertEquals(63 * 16, data().tail());
        burst(3);
        assertEquals(List.of(32, 32, 32), List.of(data().tail(), data().head(), data().softwareHead()));
        for (int[] wrong : new int[][] {{32, 32}, {100, 32}, {16384, 32}, {64, 8}}) {
            assertThrows(IllegalArgumentException.class, () -> layout(wrong[0], wrong[1], true));
        }
    }

    @Test
    void flagWordHasLengthTypeBufferAndStamp() {
        slowHost(64, false, 2, true);
        burst(3);
        HeaderRing ring = far.receivePath().context(1).ring;
        assertEquals(
                List.of(0x1000_A00BL, 0x2001_A00BL, 0x0800_0000_3000_300BL),
                List.of(ring.flags(0), ring.flags(1), ring.flags(2)));
        finish();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bothModesFindEveryEntryOnce(boolean tailMode) {
        slowHost(96, tailMode, 96, false);
        for (int size = 1; size <= 27; size++) {
            burst(size);
            assertEquals(size, data().waiting());
            finish();
        }
        assertEquals(27 * 28 / 2, QpSnapshot.of(qp).expectedPsn());
        assertEquals(0, far.counters().get(TransportCounter.RC_DUPREQ));
        assertEquals(tailMode ? "dma_rtail" : "nodma_rtail", data().mode());
    }

    @Test
    void stampsRunToThirteenAndTheRingMustNotBeAMultipleOfThat() {
        slowHost(64, false, 64, false);
        burst(15);
        HeaderRing ring = far.receivePath().context(1).ring;
        assertEquals(
                List.of(1, 13, 1),
                Stream.of(0, 12, 13)
                        .map(entry -> EntryFlags.stamp(ring.flags(entry)))
                        .toList());
        finish();
        assertThrows(IllegalArgumentException.class, () -> layout(416, 32, false));
        assertEquals(416, layout(416, 32, true).entries());
    }

    @ParameterizedTest
    @CsvSource({"0,1,1", "1,0,2"})
    void onlyTheControlContextSkipsAWrongStamp(int number, int skipped, int accepted) {
        slowHost(64, true, 64, false);
        far.receivePath().setPrescan(true);
        ReceiveContext context = far.receivePath().context(number);
        context.write(next());
        context.ring.write(with(Bth.BECN, true, next()), EntryFlags.of(11, EntryFlags.TYPE_IB, 9));
        context.write(with(Bth.ACK_REQUEST, false, write(FAR_LID, false)));
        assertEquals(3 - skipped, context.dump().first().size());
        context.interrupt();
        finish();
        assertEquals(skipped, context.dump().skipped());
        assertEquals(accepted, QpSnapshot.of(qp).expectedPsn());
        assertEquals(1 - skipped, far.link().counters().get(PortCounter.RCV_BECN));
        assertEquals(1, far.counters().get(TransportCounter.RC_DUPREQ));
    }

    @Test
    void batchEndsAtItsLimitHandsSpaceBackAndMergesAcks() {
        slowHost(2048, true, 2048, false);
        burst(100);
        engine.advance(20 * SERVICE_PS);
        assertEquals(List.of(20 * 16, 17 * 16), List.of(data().softwareHead(), data().head()));
        finish();
        // The batches are 0, then 1 to 64, then 65 to 99.
        assertEquals(List.of(0, 1, 17, 33, 49, 64, 65, 81, 97, 99), replyPsns());
        assertEquals(1, data().fullBatches());
    }

    @Test
    void nakWaitsForTheEndOfItsBatch() {
        slowHost(64, true, 64, false);
        near.sendAtOnce(next());
        next().release();
        burst(5);
        finish();
        assertEquals(List.of(0, 1), replyPsns());
        assertEquals(6, replyPs.getLast() / SERVICE_PS);
    }

    @Test
    void fullRingHoldsPacketsBackWithTheirCredits() {
        slowHost(64, false, 64, false);
        burst(200);
        assertEquals(List.of(63, "full"), List.of(data().waiting(), data().status()));
        assertEquals(200 - 63, near.link().creditsInUse());
        finish();
        assertEquals(200, QpSnapshot.of(qp).expectedPsn());
    }

    @Test
    void droppingRingLosesTheNewest() {
        slowHost(64, false, 64, true);
        burst(70);
        finish();
        assertEquals(7, data().overflows());
        assertEquals(63, QpSnapshot.of(qp).expectedPsn());
    }

    @Test
    void overflowOfThePortsOwnBufferBouncesTheLinkAtTheNextCheck() {
        slowHost(64, false, 64, false);
        for (int i = 0; i < 63 + 4096 + 2; i++) {
            far.receiveLooped(next());
        }
        assertEquals(2, far.link().counters().get(PortCounter.EXCESSIVE_BUFFER_OVERRUNS));
        engine.advance(10 * Engine.SECOND - 1);
        assertEquals(PortState.ACTIVE, far.link().state());
        engine.advance(1);
        assertEquals(1, far.link().counters().get(PortCounter.LINK_DOWNED));
    }

    @Test
    void headerWithoutItsPayloadIsAGap() {
        slowHost(64, false, 2, true);
        burst(3);
        finish();
        assertEquals(1, far.counters().get(TransportCounter.RC_SEQNAK));
        Packet nak = replies.getLast();
        assertEquals(
                List.of(2, Aeth.NAK_SEQUENCE), List.of(nak.psn(), Aeth.SYNDROME.get(nak.headers, nak.extensionAt())));
    }

    @Test
    void dumpListsTheFirstFiveAndChangesNothing() {
        slowHost(64, false, 3, true);
        burst(7);
        ContextDump dump = data();
        assertEquals(dump, data());
        List<ContextDump.Entry> sound = IntStream.range(0, 3)
                .mapToObj(i -> new ContextDump.Entry(16 * i, 0x0A, qp.number(), i))
                .toList();
        assertEquals(new ContextDump(1, 64, 16, "nodma_rtail", "drop", "busy", 0, 7 * 16, 0, 7, 0, 0, 0, sound), dump);
        finish();
    }
}
