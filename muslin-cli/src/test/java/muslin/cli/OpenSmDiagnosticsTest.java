package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Set;
import muslin.cli.harness.Running;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The tools under Debian's OpenSM. */
class OpenSmDiagnosticsTest extends DiagnosticsTest {
    private static String openSm(String node) {
        return "OSM_CACHE_DIR=$(mktemp -d -p .) OSM_TMP_DIR=. muslin on " + node + " opensm -f stdout --sweep 0 -d 2";
    }

    @Override
    String topology() {
        return super.topology() + " --sm none";
    }

    @Override
    String managerNode() {
        return "node5";
    }

    @BeforeAll
    void startManager() {
        stage.start(openSm(managerNode())).awaitOutput("SUBNET UP");
        readModel();
    }

    @AfterEach
    @Override
    void nothingIsLeftInTheFabric() {
        Running.await(
                () -> json("muslin status --json").get("processes").asInt() == 1, () -> "only the manager to be left");
    }

    @Test
    void saqueryGetsEveryNodeOfALargeTree() {
        String script = openSm("node2")
                + " > large.log & until grep -q \"SUBNET UP\" large.log; do sleep 0.1; done; saquery -t 30000";
        String output = stage.run("muslin run -t fat-tree:radix=36,levels=2 --sm none -- sh -c '" + script + "'");
        assertEquals(702, Set.copyOf(all(output, "node_guid\\.+(\\w+)", "$1")).size());
    }
}
