package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Debian's opa-fm on a fat tree of 128 hosts. The faults come last. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OpaFmTest {
    private static final String TREE = "fat-tree:radix=16,levels=2";
    private static final int LAST = Integer.MAX_VALUE;

    private Stage stage;

    @BeforeAll
    void startFabric() throws IOException {
        stage = new Stage();
        stage.run("muslin up --detach --kind omni-path --sm opa-fm -t " + TREE);
    }

    @AfterAll
    void managerEndsWithTheFabric() {
        try (Stage own = stage) {
            own.run("muslin down");
            Running.await(() -> own.leftProcesses().isEmpty(), () -> "the end of " + own.leftProcesses());
            assertEquals(List.of(), own.leftFiles());
        }
    }

    private String log() {
        return stage.run("cat $MUSLIN_TMPDIR/*/sm/node1/log");
    }

    private String query(String command) {
        return stage.run("muslin on node2 " + command).replaceAll("\\s+", " ");
    }

    /** The flits that each port has sent. */
    private Map<String, Long> sent() {
        var flits = new HashMap<String, Long>();
        for (JsonNode port :
                new JsonMapper().readTree(stage.run("muslin counters --json")).get("ports")) {
            flits.put(
                    port.get("node").asString() + ":" + port.get("port"),
                    port.at("/counters/port_xmit_data").asLong());
        }
        return flits;
    }

    private Set<String> busyPorts(long bytes, Runnable traffic) {
        Map<String, Long> before = sent();
        traffic.run();
        Map<String, Long> after = sent();
        return after.keySet().stream()
                .filter(port -> 8 * (after.get(port) - before.get(port)) > bytes)
                .collect(Collectors.toSet());
    }

    @Test
    @Order(1)
    @DisplayName("opa-fm: 128 hosts become Active")
    void theFabricIsActiveAndTheLogClean() {
        StageTest.assertContains("\"links\":256,\"active_links\":256", stage.run("muslin status --json"));
        String log = log();
        StageTest.assertContains("DISCOVERY CYCLE END. 24 SWs, 128 HFIs", log);
        assertEquals(
                List.of(),
                log.lines()
                        .filter(line -> line.matches("(?i).*(error|fatal|quarantin).*"))
                        .toList());
        StageTest.assertContains("No Records Returned", query("opasaquery -o quarantine 2>&1"));
    }

    @ParameterizedTest(name = "{0}")
    @Order(2)
    @CsvSource(delimiter = ';', textBlock = """
            opafabricinfo; Number of HFIs: 128 Number of Switches: 24 Number of Links: 256
            opasaquery -o desc; node128 hfi1_0
            opasaquery -o path -l 9; Mtu: 10240 Rate: 100g
            opapaquery -o imageInfo; Num SWs: 24 Links: 256 SMs: 1 Num NoResp Nodes: 0
            opareport -o links; 256 Links in Fabric
            opareport -o errors; 256 of 256 Links Checked, 0 Errors found
            opareport -M -o errors; 256 of 256 Links Checked, 0 Errors found
            opareport -o snapshot -s -r -V; </Snapshot>
            muslin on node1 opafmcmd smShowCounters; SM Counters as of
            """)
    void toolsSeeTheFabric(String command, String expected) {
        StageTest.assertContains(expected, query(command));
    }

    @Test
    @DisplayName("opareport -o route names the ports that perftest's packets take")
    void packetsFollowTheManagersTables() {
        Matcher hops = Pattern.compile("100g 0x\\w+ (\\d+) (?:FI|SW) (\\w+)")
                .matcher(query("opareport -o route -S 'node:node100 hfi1_0' -D 'node:node2 hfi1_0'"));
        Set<String> route =
                hops.results().map(hop -> hop.group(2) + ":" + hop.group(1)).collect(Collectors.toSet());
        assertEquals(4, route.size());
        assertEquals(
                route,
                busyPorts(
                        300 << 16,
                        () -> stage.pair(
                                "node2",
                                "ib_write_bw -n 300",
                                FabricTest.PORT,
                                "node100",
                                "ib_write_bw -n 300 node2")));
    }

    @Test
    @DisplayName("rping on Omni-Path")
    void rpingUsesTheManagersPathAndItsMtu() {
        String count = "muslin on node3 cat /sys/class/infiniband/hfi1_0/ports/1/hw_counters/TxPktVL0";
        assertTrue(busyPorts(100 * 60_000, () -> stage.run("""
                muslin on node3 rping -s -V -C 100 -S 60000 & server=$!
                until muslin on node90 rping -c -V -C 100 -S 60000 -a node3; do sleep 0.1; done; wait $server
                """)).containsAll(List.of("node3:1", "node90:1")));
        // Eight packets of 8 KiB for each write, and a few small ones. At 4 KiB there would be fifteen.
        assertTrue(Long.parseLong(stage.run(count).strip()) < 100 * 15);
    }

    @Test
    @DisplayName("mckey under opa-fm")
    void multicastFollowsTheManagersTables() {
        String command = "mckey -m 224.0.1.9 -C 3";
        Running member = stage.start("muslin on node2 " + command + " -b node2");
        Running.await(
                () -> query("opasmaquery -o mcfdb 1").matches(".*LID 0xf0\\w+ -> PortMask 0x\\w+4 .*"),
                member::toString);
        stage.run("muslin on node3 " + command + " -s -b node3");
        StageTest.assertContains("test complete", member.succeed());
    }

    @Test
    @DisplayName("Open MPI on Omni-Path")
    void mpiCrossesTheFabric() {
        stage.compileMpi("mpi-check");
        Set<String> busy = busyPorts(
                3 << 20,
                () -> assertEquals(
                        4,
                        stage.run("muslin mpirun -np 4 -H node5,node20,node40,node60 mpi-check")
                                .lines()
                                .count()));
        assertTrue(busy.containsAll(List.of("node5:1", "node20:1", "node40:1", "node60:1")), busy::toString);
    }

    @ParameterizedTest(name = "opareport -o {0} loads as a topology")
    @ValueSource(strings = {"topology", "snapshot"})
    void anExportLoadsAsTheSameGraph(String report) {
        stage.run("muslin on node2 opareport -o " + report + " >exported.xml");
        String edges = "muslin topology %s --export graphviz | grep -e -- | sed 's/, label=.*//' | sort";
        String original = stage.run(edges.formatted(TREE));
        assertEquals(256, original.lines().count());
        assertEquals(original, stage.run(edges.formatted("exported.xml")));
    }

    @Test
    @Order(LAST)
    @DisplayName("opa-fm and opareport find degraded, corrupting and flapping links")
    void faultsAreNoticedAndNamed() {
        stage.run("""
                set -e
                muslin fault degrade node5 --width 2x
                muslin fault corrupt node7 --direction in --rate 10%
                muslin on node7 ib_write_bw -n 5 -s 8192 -u 10 & sleep 0.5; muslin on node8 ib_write_bw -n 50 -s 8192 -u 10 node7 || true; wait
                for flap in 1 2 3 4; do muslin fault link-down switch4:12 --for 1ms; done
                muslin fault link-down switch3:10
                """);
        for (String text : List.of("LINKDOWNGRADE trap", "Exceeded Threshold of 100. node7", "NODE:switch3:port 10")) {
            Running.await(() -> log().contains(text), () -> text + " in " + log());
        }
        awaitReport("slowlinks", "FI node5 hfi1_0 4 2 2 25Gb", "255 of 255 Links Checked, 1 Errors found");
        awaitReport("errors", "FI node7 hfi1_0 RcvErrors", "12 SW switch4 LinkDowned: 4");
        String command = "ib_write_bw -n 100";
        assertFalse(busyPorts(
                        100 << 16,
                        () -> stage.pair("node100", command, FabricTest.PORT, "node18", command + " node100"))
                .isEmpty());
    }

    private void awaitReport(String report, String... parts) {
        Supplier<String> text = () ->
                stage.run("muslin on node2 opareport -o " + report + " || true").replaceAll("\\s+", " ");
        Running.await(
                () -> Stream.of(parts).allMatch(text.get()::contains), () -> List.of(parts) + " in " + text.get());
    }
}
