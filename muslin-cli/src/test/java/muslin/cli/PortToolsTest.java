package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.cli.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tools that read a port's detail counters, change its link, and export its counters. */
class PortToolsTest extends FabricTest {
    private static final String WRITE = "ib_write_bw -F -s 4096 -n 100 --sl 3";

    /** With an LRH, a BTH, a RETH and an ICRC. */
    private static final long WRITE_WORDS = 100 * (4096 + 40) / 4;

    @Override
    String topology() {
        return "star:8";
    }

    @Test
    void levelAndLaneCountersShowAndClearTheTrafficOfOneSl() {
        stage.pair("node1", WRITE, PORT, "node2", WRITE + " node1");

        assertEquals(WRITE_WORDS, perfquery("-X 2 1", "XmtDataSL3"));
        assertEquals(0, perfquery("-X 2 1", "XmtDataSL2"));
        assertEquals(WRITE_WORDS, perfquery("-S 1 1", "RcvDataSL3"));
        assertEquals(100, perfquery("--vloppackets 1 1", "PortVLOpPackets3"));
        assertEquals(WRITE_WORDS, perfquery("--vlopdata -r 1 1", "PortVLOpData3"));
        assertEquals(0, perfquery("--vlopdata 1 1", "PortVLOpData3"));
        assertEquals(WRITE_WORDS, perfquery("-X -r 2 1", "XmtDataSL3"));
        assertEquals(0, perfquery("-X 2 1", "XmtDataSL3"));
        assertEquals(4, perfquery("-c 2 1", "CounterWidth"));
    }

    @Test
    void detailsTellWhyPacketsWereDiscarded() {
        stage.run("muslin on node8 ibportstate -D 0,1 3 disable");

        assertEquals(
                "3: Disabled",
                stage.run("muslin on node3 ibportstate -D 0 1 disable >/dev/null;"
                                + " muslin on node3 cat /sys/class/infiniband/muslin0/ports/1/phys_state")
                        .strip());
        assertNotEquals(
                0, stage.start("muslin on node8 smpquery -t 10 nodeinfo 3").status());
        assertTrue(stage.run("muslin why").contains("the port has been disabled"));
        assertNotEquals(
                0, stage.start("muslin on node8 smpquery -t 10 nodeinfo 999").status());

        long discards = perfquery("9 3", "PortXmitDiscards");
        assertTrue(discards > 0);
        assertEquals(discards, perfquery("-D 9 3", "PortInactiveDiscards"));
        assertEquals(discards, perfquery("-x -a 9", "PortXmitDiscards"));
        long unrouted = perfquery("9 8", "PortRcvSwitchRelayErrors");
        assertTrue(unrouted > 0);
        assertEquals(unrouted, perfquery("-E 9 8", "PortDLIDMappingErrors"));
        assertEquals(1, perfquery("-x -r 9 3", "LinkDownedCounter"));
        assertEquals(0, perfquery("9 3", "LinkDownedCounter"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-T", "--flowctlcounters", "--vlxmitflowctlerrors"})
    void whatIsNotModelledIsReportedAsUnsupported(String option) {
        Running query = stage.start("muslin on node8 perfquery -e " + option + " 9 1");

        assertNotEquals(0, query.status());
        assertTrue(query.errors().contains("error status 0xc"), query.toString());
    }

    @Test
    void enabledWidthsAndSpeedsTakeEffectAtAReset() {
        String rate = "muslin on node4 cat /sys/class/infiniband/muslin0/ports/1/rate";
        stage.run("muslin on node8 ibportstate 9 4 width 1 espeed 30 speed 3");
        assertEquals("200 Gb/sec (4X HDR)\n", stage.run(rate));

        stage.run("muslin on node8 ibportstate 9 4 reset");

        assertEquals("5 Gb/sec (1X DDR)\n", stage.run(rate));
        Running.await(() -> stage.run("muslin on node4 ibstat").contains("State: Active"), () -> "the manager's sweep");
        assertTrue(stage.run("muslin on node8 ibportstate 9 4 query")
                .matches("(?s).*Peer PortInfo.*LinkWidthActive:\\.+1X.*"));
        stage.run("muslin on node8 ibportstate 9 4 width 255 espeed 31 speed 15 reset");
        assertEquals("200 Gb/sec (4X HDR)\n", stage.run(rate));
    }

    @Test
    void nodeExporterReportsAHostsMovingCounters() throws IOException {
        int port;
        try (var free = new ServerSocket(0)) {
            port = free.getLocalPort();
        }
        Running exporter =
                stage.start("exec prometheus-node-exporter --collector.disable-defaults --collector.infiniband"
                        + " --path.sysfs \"$(muslin sysfs node5)\" --web.listen-address 127.0.0.1:" + port);
        exporter.awaitListening(port);
        assertEquals(0, metric(port, "port_data_received_bytes_total"));

        stage.pair("node5", WRITE, PORT, "node6", WRITE + " node5");

        Running.await(() -> metric(port, "port_data_received_bytes_total") == 4 * WRITE_WORDS, exporter::toString);
        assertEquals(25e9, metric(port, "rate_bytes_per_second"));
        assertEquals(4, metric(port, "state_id"));
        exporter.kill();
    }

    private static double metric(int port, String name) {
        try (InputStream page =
                URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
            String text = new String(page.readAllBytes(), StandardCharsets.UTF_8);
            Matcher line = Pattern.compile("node_infiniband_" + name + "\\{device=\"muslin0\",port=\"1\"} (\\S+)")
                    .matcher(text);
            assertTrue(line.find(), text);
            return Double.parseDouble(line.group(1));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private long perfquery(String arguments, String field) {
        String output = stage.run("muslin on node8 perfquery " + arguments);
        return Long.parseLong(output.replaceAll("(?s).*\n" + field + ":\\.+(\\d+).*", "$1"));
    }
}
