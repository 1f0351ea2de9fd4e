package muslin.cli;

import java.io.IOException;
import java.util.List;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Gives a class of tests a stage, with a fabric running on it: by default a fat tree of 16 hosts. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FabricTest {
    static final int PORT = 18515;

    Stage stage;

    @BeforeAll
    void startFabric() throws IOException {
        stage = new Stage();
        stage.run("muslin up --detach -t " + topology());
    }

    String topology() {
        return "fat-tree:radix=4,levels=3";
    }

    @AfterEach
    void nothingIsLeftInTheFabric() {
        var held = List.of("processes", "open_files", "queue_pairs", "memory_regions", "packets_in_flight");
        try {
            Running.await(
                    () -> {
                        JsonNode status = json("muslin status --json");
                        return held.stream().allMatch(name -> status.get(name).asInt() == 0);
                    },
                    () -> "an empty fabric: " + stage.run("muslin status"));
        } catch (AssertionError stuck) {
            // Or every later test would wait in vain too.
            stage.killStarted();
            throw stuck;
        }
    }

    @AfterAll
    void stopFabric() {
        try {
            stage.run("muslin down");
        } finally {
            stage.close();
        }
    }

    JsonNode json(String script) {
        return new JsonMapper().readTree(stage.run(script));
    }

    /** The bytes of all packets that a host's port has sent and received. */
    long wireBytes(String host) {
        return 4 * (stage.sysfs(host, "counters/port_xmit_data") + stage.sysfs(host, "counters/port_rcv_data"));
    }
}
