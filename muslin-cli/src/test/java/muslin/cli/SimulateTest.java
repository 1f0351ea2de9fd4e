package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SimulateTest {
    private Stage stage;
    private Path work;

    @BeforeAll
    void copyExamples() throws IOException {
        stage = new Stage();
        work = Path.of(stage.run("pwd").strip());
        Path examples = Stage.CHECKOUT.resolve("examples");
        try (Stream<Path> files = Files.walk(examples)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = work.resolve(examples.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.write(copy, Files.readAllBytes(file));
            }
        }
    }

    @AfterAll
    void removeStage() {
        stage.close();
    }

    private JsonNode simulate(String arguments, int status) {
        Running running = stage.start("muslin simulate --json " + arguments);
        assertEquals(status, running.status(), running.errors());
        assertEquals("", running.errors());
        return new JsonMapper().readTree(running.output());
    }

    private String scenario(String text) throws IOException {
        Files.writeString(work.resolve("s.yaml"), text);
        return "s.yaml";
    }

    private static double[] rates(JsonNode results) {
        return results.get("flows")
                .valueStream()
                .mapToDouble(flow -> flow.get("gbps").asDouble())
                .toArray();
    }

    @ParameterizedTest
    @CsvSource({
        "incast.yaml, 15",
        "permutation.yaml, 128",
        "allreduce.yaml, 168",
        "faults.yaml, 2",
        "--traffic triggers.cm, 4"
    })
    void exampleDeliversAllItsBytes(String arguments, int flows) {
        JsonNode results = simulate(arguments, 0);

        assertEquals(flows, results.get("flows").size());
        for (JsonNode flow : results.get("flows")) {
            assertEquals(flow.get("bytes"), flow.get("delivered_bytes"));
            assertTrue(flow.get("finish_us").asDouble() > flow.get("start_us").asDouble());
        }
        assertTrue(4 * results.at("/counters/port_xmit_data").asLong()
                > 2 * results.get("delivered_bytes").asLong());
    }

    @Test
    void lanesAndCongestionControlShowInTheRates() {
        assertArrayEquals(new double[] {16.6, 33.1, 49.7}, rates(simulate("lanes.yaml", 0)), 0.5);

        JsonNode runs = simulate("victim.yaml", 0).get("runs");
        assertArrayEquals(new double[] {16.6, 16.6, 33.1, 33.1, 16.6}, rates(runs.get(0)), 0.5);
        assertTrue(rates(runs.get(1))[4] > 85);
    }

    @Test
    void oneSeedGivesTheSameBytesOnAnyNumberOfCores() throws IOException {
        String command = "muslin simulate --json " + scenario("""
                topology: fat-tree:radix=4,levels=3
                congestion: on
                permutation: {size: 1MB}
                incast: {to: node1, size: 200kB}
                faults: {kind: drop, place: node3, rate: 1%}
                sweep: {seed: 1..4}
                """);

        String alone = stage.run("MUSLIN_JAVA_OPTIONS=-XX:ActiveProcessorCount=1 " + command);
        assertEquals(
                alone, stage.run("MUSLIN_JAVA_OPTIONS=-XX:ActiveProcessorCount=4 " + command + " --report r.html"));
        JsonNode runs = new JsonMapper().readTree(alone).get("runs");
        assertEquals(
                4, runs.valueStream().map(run -> run.get("flows")).distinct().count());
    }

    @Test
    void shardsMakeUpTheSweep() {
        List<String> whole =
                stage.run("muslin simulate sweep.yaml --csv -").lines().toList();
        String parts = stage.run(
                "for i in 0 1 2; do muslin simulate sweep.yaml --shard $i/3 --csv - | tail -n +2; done | sort -n");

        assertEquals(25, whole.size());
        assertTrue(whole.get(6).startsWith("6,\"fat-tree:radix=12,levels=2,hosts=36\",100G,2,finished,"), whole.get(6));
        assertEquals(whole.subList(1, 25), parts.lines().toList());
    }

    @Test
    void sweepReachesIntoLists() throws IOException {
        JsonNode runs = simulate(scenario("""
                Time_Limit: 1ms
                flows: [{from: node1, to: node2}, {from: node3, to: node4}]
                sweep: {flows.rate: 10G, flows.2.rate: [20G, 30 Gb/s]}
                """), 0).get("runs");

        assertArrayEquals(new double[] {10, 20}, rates(runs.get(0)), 0.1);
        assertArrayEquals(new double[] {10, 30}, rates(runs.get(1)), 0.1);
    }

    @Test
    void deadlockIsReportedWithItsCycle() throws IOException {
        JsonNode results = simulate("deadlock.yaml", 1);
        assertEquals("deadlock", results.get("outcome").asString());
        assertEquals(
                List.of("switch1:2", "switch2:2", "switch3:2", "switch4:2"),
                results.at("/deadlock/cycle").findValuesAsString("port"));
        assertTrue(stage.run("! muslin simulate deadlock.yaml").contains("switch4:2  switch1:3  VL0"));

        String ring = Files.readString(work.resolve("deadlock.yaml")).replace("10MB", "200kB");
        assertEquals(
                "finished",
                simulate(scenario(ring.substring(0, ring.indexOf("routes:\n"))), 0)
                        .get("outcome")
                        .asString());
        JsonNode broken = simulate(scenario(ring + "lanes: {head-of-queue-life: 1ms}"), 0);
        assertEquals(4, broken.at("/deadlock/cycle").size());
        assertTrue(broken.at("/counters/port_xmit_discards").asLong() > 0);
    }

    @Test
    void flowThatAFaultEndsIsReportedAsFailed() throws IOException {
        JsonNode results = simulate(scenario("""
                flows: [{from: node1, to: node2, size: 10MB}, {from: node3, to: node4, size: 10MB}]
                faults: {kind: link-down, place: node2, at: 100us}
                """), 1);

        assertEquals("flows-failed", results.get("outcome").asString());
        assertEquals(List.of("failed", "finished"), results.get("flows").findValuesAsString("state"));
        assertTrue(results.at("/flows/0/finish_us").isNull());
        assertTrue(results.at("/flows/0/cause").asString().contains("RETRY_EXC_ERR"));
    }

    @Test
    void captureHasWhatTheHostsSent() throws IOException {
        JsonNode results = simulate(scenario("flows: {from: node1, to: node2, size: 4MiB}") + " --capture s.pcap", 0);

        assertEquals(2 * (1024 + 64), results.at("/counters/port_xmit_packets").asInt());
        assertEquals(
                List.of("64 6", "896 7", "64 8", "64 17"),
                stage.run("tshark -r s.pcap -T fields -e infiniband.bth.opcode | sort -n | uniq -c")
                        .lines()
                        .map(String::strip)
                        .toList());
    }

    @Test
    void reportNeedsNoOtherFileAndKeepsTextAsText() throws IOException {
        Files.writeString(work.resolve("t.yaml"), """
                adapters: [{name: a, description: "</script><b>{{data}}$1"}, b]
                links: [{from: a, to: b}]
                """);
        simulate(scenario("{topology: t.yaml, flows: {from: a, to: b, size: 1MB}}") + " --report r.html", 0);

        String page = Files.readString(work.resolve("r.html"));
        assertFalse(page.contains("<b>") || page.contains(" src=") || page.contains(" href="));
        JsonNode plots = new JsonMapper()
                .readTree(page.replaceAll("(?s).*application/json\">(.*?)</script>.*", "$1"))
                .at("/runs/0/plots");
        assertEquals(
                "node1 (</script><b>{{data}}$1) to node2 (b)",
                plots.at("/1/curves/0/label").asString());
        plots.at("/0/curves/0/values").forEach(gbps -> assertEquals(199, gbps.asDouble(), 10));
    }

    @Test
    void permutationRunsOn11664Hosts() throws IOException {
        JsonNode results = simulate(scenario("permutation: {size: 20kB}") + " -t fat-tree:radix=36,levels=3", 0);

        assertEquals(11_664, results.at("/flow_states/finished").asInt());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            seed: 1;permutaton: {size: 1MB}                        | s.yaml:2: 'permutaton' is not a key here; the nearest are permutation
            flows:;- from: node1;  too: node2                      | s.yaml:3: 'too' is not a key here: give one of from, to, size
            incast:;  size: 1MB;  to: node9                        | s.yaml:3: nothing is called 'node9': this fabric has node1 to node4
            incast:;  to: node1;  size: 1000                       | s.yaml:3: '1000' is not a size: give a number and one of B, kB
            permutation: {size: 1MB};time-limit: 5                 | s.yaml:2: '5' is not a time: give a number and one of ns
            seed: 1;permutation: {rate: 1G}                        | s.yaml:2: a flow without a size never ends
            permutation: {size: 1MB};sweep:;  permutation.sise: 1B | s.yaml:3: 'sise' is not a key here: give one of hosts, size
            permutation: {size: 1MB};sweep:;  seed:;  - 1;  - x    | s.yaml:5: the seed must be a whole number
            seed: 1                                                | s.yaml:1: there are no flows: give one of flows, incast
            topology: torus:4;routes:;- {at: switch1, to: node3, via: switch2};- {at: switch2, to: node3, via: switch1} | s.yaml:3: the routes to node3 form a loop
            """)
    void mistakeIsRefusedWithItsLineAndTheChoices(String text, String message) throws IOException {
        Running refused = stage.start("muslin simulate " + scenario(text.replace(';', '\n')));

        assertEquals(2, refused.status());
        assertTrue(refused.errors().startsWith("muslin: " + message), refused.errors());
    }
}
