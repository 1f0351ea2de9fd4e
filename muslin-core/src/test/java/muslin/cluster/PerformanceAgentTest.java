package muslin.cluster;

import static muslin.cluster.Prober.assertData;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.Stream;
import muslin.engine.Counters;
import muslin.engine.Engine;
import muslin.fabric.PortCounter;
import muslin.wire.Mad;
import muslin.wire.Pkey;
import muslin.wire.ib.PortCounters;
import muslin.wire.ib.PortCountersExtended;
import muslin.wire.ib.PortSamples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The counters of the switch, over the wire. */
class PerformanceAgentTest extends ManagedStar {
    @Test
    void narrowCountersStopAtTheirLargestValueAndWideOnesGoOn() {
        bench.port("switch1:2").counters().add(PortCounter.SYMBOL_ERRORS, 0xFFFE);
        bench.port("switch1:3").counters().add(PortCounter.SYMBOL_ERRORS, 3);

        assertData("00020000 fffe", ask(Mad.GET, PortCounters.ID, "0002"));
        assertData("00ff0000 ffff", ask(Mad.GET, PortCounters.ID, "00ff"));
        assertEquals(
                0x10001,
                PortCountersExtended.COUNTERS
                        .get(8)
                        .read(ask(Mad.GET, PortCountersExtended.ID, "00ff").bytes(), AT));
        assertEquals(Mad.INVALID_VALUE, ask(Mad.GET, PortCounters.ID, "0004").get(Mad.STATUS));
    }

    @ParameterizedTest
    @CsvSource({
        "0x12, 00020001, SYMBOL_ERRORS",
        "0x12, 00020000 00000000 00000000 00000000 00000100, XMIT_WAIT",
        "0x1d, 0002ff00 00000004, LINK_DOWNED",
        "0x1d, 00020000 00001000, XMIT_WAIT"
    })
    void setClearsOnlyWhatItSelects(int attribute, String selection, PortCounter cleared) {
        Counters<PortCounter> counters = bench.port("switch1:2").counters();
        Stream.of(PortCounter.values()).forEach(counters::increment);

        ask(Mad.SET, attribute, selection);

        assertEquals(
                List.of(cleared),
                Stream.of(PortCounter.values())
                        .filter(counter -> counters.get(counter) == 0)
                        .toList());
    }

    @Test
    void sampleCountsWhatPassesInItsInterval() {
        // A tick of an HDR link is 160 ps: this waits for 1 ms and then counts for 1 ms.
        ask(Mad.SET, PortSamples.CONTROL_ID, "0003" + "00".repeat(26) + "005f5e10 005f5e10 0077 0004 0002");
        send(3, 2, Pkey.DEFAULT, 0, 8);
        assertData("00770001", ask(Mad.GET, PortSamples.RESULT_ID, ""));
        bench.engine.advance(Engine.MILLISECOND);
        send(3, 2, Pkey.DEFAULT, 0, 8);
        assertData("00770002", ask(Mad.GET, PortSamples.RESULT_ID, ""));
        bench.engine.advance(Engine.MILLISECOND);
        send(3, 2, Pkey.DEFAULT, 0, 8);

        assertData("00770000 00000001 0000000a 00000000", ask(Mad.GET, PortSamples.RESULT_ID, ""));
    }

    @ParameterizedTest
    @CsvSource({"5, true", "6, false", "7, false", "8, false", "9, false"})
    void sampleOfAnUnknownCounterIsRefused(int select, boolean known) {
        Mad reply = ask(Mad.SET, PortSamples.CONTROL_ID, "0003" + "00".repeat(34) + "0077 000" + select);
        assertEquals(known ? Mad.OK : Mad.INVALID_VALUE, reply.get(Mad.STATUS));
    }

    private Mad ask(int method, int attribute, String data) {
        Mad request = Prober.toLid(Mad.CLASS_PERFORMANCE, attribute, 4);
        Mad.METHOD.set(request.bytes(), 0, method);
        return manager.ask(Prober.filled(request, data));
    }
}
