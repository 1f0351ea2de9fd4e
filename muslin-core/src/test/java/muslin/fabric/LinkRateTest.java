package muslin.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinkRateTest {
    @ParameterizedTest
    @CsvSource({
        "4xHDR,4xHDR,200",
        "edr,4xEDR,100",
        "' 1X SDR ',1xSDR,2",
        "12xQDR,12xQDR,96",
        "2xNDR,2xNDR,200",
        "FDR,4xFDR,54.545",
        "4xfdr10,4xFDR10,40",
        "4xXDR,4xXDR,800",
        "40G,4xQDR,40",
        "100G,4xEDR,100",
        "1G,1xSDR,1",
        "2.5 Gb/s,1xSDR,2.5",
        "500M,1xSDR,0.5",
        "800G,8xNDR,800"
    })
    void textGivesAReportedAndARealRate(String text, String reported, double gbps) {
        LinkRate rate = LinkRate.parse(text);
        assertEquals(reported, rate.toString());
        assertEquals(gbps, 4096 * 8 * 1000.0 / rate.wireTimePs(4096), gbps / 1000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "fast", "3xHDR", "4x", "100", "0G", "-1G", "0.5M", "1201G", "1e3G", "4xHDR!"})
    void badTextIsQuotedInTheRefusal(String text) {
        String message = assertThrows(IllegalArgumentException.class, () -> LinkRate.parse(text))
                .getMessage();
        assertTrue(message.contains("'" + text + "'"), message);
    }
}
