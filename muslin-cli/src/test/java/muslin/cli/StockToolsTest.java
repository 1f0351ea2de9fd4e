package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muslin.cli.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Debian's own programs, unmodified. */
class StockToolsTest extends FabricTest {
    private static final int ROUNDS = 200;
    private static final int OTHER_PORT = 18631;

    static Stream<Arguments> toolsAndClients() {
        Map<String, Integer> messageBytes = new TreeMap<>(Map.of(
                "ibv_rc_pingpong -c", 4096,
                "ibv_rc_pingpong -c -e", 4096,
                "ibv_ud_pingpong -s 2048", 2048));
        for (String operation : List.of("write", "read", "send", "atomic")) {
            messageBytes.put("ib_" + operation + "_bw -F", operation.equals("atomic") ? 8 : 65536);
            messageBytes.put("ib_" + operation + "_lat -F", 2);
        }
        // On the same leaf, in another pod, and on the server's own host.
        return messageBytes.entrySet().stream()
                .flatMap(tool -> Stream.of("node2", "node16", "node1")
                        .map(client -> Arguments.of(tool.getKey(), tool.getValue(), client)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("toolsAndClients")
    void movesItsDataOverTheFabric(String tool, int messageBytes, String client) {
        String command = tool + " -n " + ROUNDS;
        long bytesBefore = wireBytes(client);
        long loopedBefore = stage.sysfs(client, "hw_counters/loop_pkts");

        Running server = stage.serve("node1", command, PORT);
        String output = stage.run("muslin on " + client + " " + command + " node1") + server.succeed();

        assertFalse(output.contains("invalid data"), output);
        long bytes = wireBytes(client) - bytesBefore;
        long looped = stage.sysfs(client, "hw_counters/loop_pkts") - loopedBefore;
        if (client.equals("node1")) {
            assertTrue(looped >= ROUNDS && bytes == 0, looped + " packets looped, " + bytes + " bytes on the link");
        } else {
            assertTrue(bytes >= (long) ROUNDS * messageBytes && looped == 0, bytes + " bytes on the link");
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "ibv_uc_pingpong -c -e -n 100, 819200",
        "ibv_srq_pingpong -c -e -n 100, 819200",
        "ib_write_bw -F -c UC -n 100, 6553600",
        "ib_send_bw -F -c UC -n 100, 6553600",
        "ib_send_bw -F -c UD -n 100, 409600",
        "ib_send_bw -F --use-srq -n 100, 6553600",
        "ib_write_bw -F -b -n 100, 13107200",
        "ib_write_bw -F --odp -n 100, 6553600",
        "ib_write_bw -F -q 1024 -s 4096 -n 5, 20971520",
        "ib_write_bw -F -a -n 5, 83886070"
    })
    void optionsMoveTheirDataOverTheFabric(String tool, long payloadBytes) {
        String command = tool + " -p " + OTHER_PORT;
        long before = wireBytes("node16");

        Running server = stage.serve("node1", command, OTHER_PORT);
        String output = stage.run("muslin on node16 " + command + " node1") + server.succeed();

        assertFalse(output.contains("invalid data"), output);
        assertTrue(wireBytes("node16") - before > payloadBytes);
    }

    @ParameterizedTest(name = "qperf {0}")
    @ValueSource(
            strings = {
                "rc_bw",
                "rc_bi_bw",
                "rc_lat",
                "rc_rdma_read_bw",
                "rc_rdma_write_bw",
                "rc_rdma_write_poll_lat",
                "ver_rc_compare_swap",
                "ver_rc_fetch_add",
                "uc_bw",
                "uc_lat",
                "uc_rdma_write_bw",
                "ud_bw",
                "ud_lat"
            })
    void qperfMeasuresTheFabric(String test) {
        String command = "qperf --listen_port " + OTHER_PORT;
        long before = wireBytes("node16");

        String output = stage.pair("node1", command, OTHER_PORT, "node16", command + " node1 -t 1 " + test + " quit");

        assertTrue(output.matches("(?s)" + test + ":.*= +[1-9].*"), output);
        assertTrue(wireBytes("node16") > before);
    }

    @Test
    void devinfoAndIbstatDescribeAnActivePort() {
        String devinfo = stage.run("muslin on node3 ibv_devinfo -v");
        String ibstat = stage.run("muslin on node3 ibstat");

        for (String line : List.of("hca_id:\\s+muslin0", "PORT_ACTIVE", "port_lid:\\s+3\n", "4X", "50.0 Gbps")) {
            assertTrue(Pattern.compile(line).matcher(devinfo).find(), line + " in " + devinfo);
        }
        for (String line : List.of("State: Active", "Physical state: LinkUp", "Rate: 200", "Base lid: 3\n")) {
            assertTrue(ibstat.contains(line), line + " in " + ibstat);
        }
    }

    @Test
    void discoveryByDirectedRouteFindsEveryNodeAndLink() {
        String graph = stage.run("muslin on node5 ibnetdiscover");

        assertEquals(16, graph.lines().filter(line -> line.startsWith("Ca")).count());
        assertEquals(20, graph.lines().filter(line -> line.startsWith("Switch")).count());
        assertEquals(
                2 * 48, graph.lines().filter(line -> line.endsWith("4xHDR")).count());
    }

    @Test
    void theBuiltInManagerAnswersSminfo() {
        assertTrue(stage.run("muslin on node9 sminfo").contains("SMINFO_MASTER"));
    }

    @Test
    void aQueryToNobodyTimesOut() {
        Running query = stage.start("muslin on node1 smpquery -t 20 nodeinfo 999");

        assertNotEquals(0, query.status());
        assertTrue(json("muslin counters switch1:1 --json")
                        .at("/ports/0/counters/port_rcv_switch_relay_errors")
                        .asInt()
                > 0);
    }
}
