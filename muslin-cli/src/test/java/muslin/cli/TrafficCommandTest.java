package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import muslin.cli.harness.Running;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class TrafficCommandTest extends FabricTest {
    @Test
    void everyPatternMovesItsBytesThroughThePorts() {
        var flows = Map.of(
                "pair node5 node9", 1, "incast node2..node9 --to node9", 7, "permutation", 16, "All_To_All", 240);
        flows.forEach((pattern, count) -> {
            long before = stage.sysfs("node9", "counters/port_rcv_data");
            JsonNode result = json("muslin traffic " + pattern + " --size 100kB --json");
            assertEquals(count * 100_000L, result.get("delivered_bytes").asLong());
            long received = result.get("flows")
                            .valueStream()
                            .filter(flow -> flow.get("dst").asString().equals("node9"))
                            .count()
                    * 100_000;
            assertEquals(
                    received * 1.01, 4.0 * (stage.sysfs("node9", "counters/port_rcv_data") - before), received * 0.01);
        });
    }

    @Test
    void hundredsOfHostsMayBeNamed() {
        JsonNode result = json("muslin traffic pair --size 1kB --json" + " node1 node2".repeat(200));
        assertEquals(200_000, result.get("delivered_bytes").asLong());
        Running refused = stage.start("muslin counters " + "x".repeat(70_000));
        assertEquals(2, refused.status());
        assertEquals("muslin: an argument has more than 16384 characters\n", refused.errors());
    }

    @Test
    void rateHoldsForTheGivenTime() {
        JsonNode result = json("muslin traffic pair --rate 100M --for 300ms --json");
        assertEquals(0.1, result.get("gbps").asDouble(), 0.005);
    }

    @Test
    void flowsEndWithTheirClient() {
        Running interrupted = stage.start("muslin traffic incast --rate 10M");
        Running killed = stage.start("muslin traffic pair --rate 10M");
        Running.await(() -> json("muslin status --json").get("queue_pairs").asInt() == 32, () -> "the flows");
        killed.kill();
        stage.run("kill -INT " + interrupted.pid());
        assertTrue(interrupted.succeed().contains("15 flows delivered"), interrupted.toString());
    }

    @Test
    void mistakesStartNothing() {
        Map.of(
                        "incats",
                        "give one of pair, incast",
                        "pair node1 node99",
                        "node1 to node16",
                        "pair --size 100",
                        "is not a size",
                        "pair --rate 1GB/s",
                        "bits a second",
                        "permutation node1 node1",
                        "node1 is given twice")
                .forEach((arguments, message) -> {
                    Running refused = stage.start("muslin traffic " + arguments);
                    assertEquals(2, refused.status());
                    assertTrue(refused.errors().contains(message), refused.toString());
                });
    }
}
