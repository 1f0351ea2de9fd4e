package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Gives a class of tests a stage, on which each starts the fabrics that it needs. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class StageTest {
    static final int PORT = 18515;

    Stage stage;

    @BeforeAll
    void setStage() throws IOException {
        stage = new Stage();
    }

    @AfterEach
    void stopAnyFabric() {
        if (!stage.leftFiles().isEmpty()) {
            stage.run("muslin down");
        }
    }

    @AfterAll
    void clearStage() {
        stage.close();
    }

    JsonNode json(String script) {
        return new JsonMapper().readTree(stage.run(script));
    }

    /** A counter of a port, as in {@code transport/rc_resends}. */
    long counter(String place, String path) {
        return json("muslin counters --json " + place).at("/ports/0/" + path).asLong();
    }

    void write(String file, String text) {
        stage.run("cat >" + file + " <<'END'\n" + text + "END");
    }

    /** The message of a command that must be refused as bad input. */
    String refusal(String script) {
        Running running = stage.start(script);
        assertEquals(2, running.status(), running::toString);
        return running.errors();
    }

    static void assertContains(String expected, String text) {
        assertTrue(text.contains(expected), () -> "no '" + expected + "' in:\n" + text);
    }
}
