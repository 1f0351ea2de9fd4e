package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Set;
import muslin.cli.harness.Running;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The tools under the built-in manager. */
class BuiltInDiagnosticsTest extends DiagnosticsTest {
    @BeforeAll
    void beActiveAtOnce() {
        readModel();
    }

    @Override
    String managerNode() {
        return "switch1";
    }

    @Test
    void saqueryGetsEveryNodeOfALargeTreeAndIsRefusedAnEnormousTable() {
        String output = stage.run("muslin run -t fat-tree:radix=36,levels=2 -- saquery");
        assertEquals(702, Set.copyOf(all(output, "node_guid\\.+(\\w+)", "$1")).size());
        Running refused = stage.start("muslin run -t fat-tree:radix=16,levels=3 -- saquery -p");
        assertNotEquals(0, refused.status());
        assertTrue(refused.errors().contains("SA_ERR_NO_RESOURCES"), refused.toString());
    }
}
