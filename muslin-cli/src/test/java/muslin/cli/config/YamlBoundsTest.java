package muslin.cli.config;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class YamlBoundsTest {
    private static Yaml parse(String text) {
        return Yaml.parse(Path.of("a.yaml"), text);
    }

    private static String refusal(String text) {
        return String.valueOf(
                assertThrows(IllegalArgumentException.class, () -> parse(text)).getMessage());
    }

    @Test
    void valuesNestThirtyTwoDeep() {
        assertTrue(parse("[".repeat(32) + "]".repeat(32)).isList());
        assertEquals("a.yaml:1: values are nested more than 32 deep", refusal("[".repeat(33) + "]".repeat(33)));
    }

    @Test
    void anAnchorMayBeUsedOften() {
        List<Yaml> uses =
                parse("- &hosts [node1, node2]\n" + "- *hosts\n".repeat(1000)).list();
        assertEquals(1001, uses.size());
        assertEquals("[node1, node2]", uses.getLast().source());
    }

    @Test
    void aliasesCountAsWhatTheyStandFor() {
        var text = new StringBuilder("- &a0 [x]\n");
        for (int level = 1; level <= 14; level++) {
            text.append("- &a%d [%s]\n".formatted(level, ("*a" + (level - 1) + ", ").repeat(3)));
        }
        assertTrue(refusal(text.toString()).startsWith("a.yaml:15: there are more than 6000000 keys and values"));
        assertTrue(refusal("&itself [*itself]").startsWith("a.yaml:1: there are more than"));
    }
}
