package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import muslin.cli.harness.Results;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cases of verbs-check that hold both ends in one process, and talk from one port to another. */
class VerbsFeaturesTest extends FabricTest {
    @Override
    String topology() {
        return "star:2,adapters=2,ports=2,lmc=2";
    }

    @BeforeAll
    void compile() {
        stage.compile("verbs-check", "-libverbs", "-lpthread", "-shared", "-fPIC");
        stage.run("cp \"$(command -v verbs-check)\" verbs-check.so");
        stage.compile("verbs-check", "-libverbs", "-lpthread");
    }

    @ParameterizedTest(name = "verbs-check {0}")
    @ValueSource(
            strings = {
                "uc",
                "srq",
                "windows",
                "extended",
                "cq-resize",
                "cq-overrun",
                "drain",
                "paging",
                "migration",
                "lmc",
                "adapters"
            })
    void featureWorks(String name) {
        crossTheSwitch("verbs-check " + name);
    }

    @ParameterizedTest(name = "verbs-check {0}")
    @ValueSource(strings = {"pages", "fork", "spawn", "exec", "dup", "close-all", "threads"})
    void programMayUseItsProcessFreely(String name) {
        crossTheSwitch("verbs-check " + name);
    }

    @Test
    void childWorksOnAfterItsParentHasExited() {
        assertEquals("the orphan had 0 failures\n", crossTheSwitch("verbs-check orphan"));
    }

    @Test
    void libibverbsMayBeLoadedLate() {
        crossTheSwitch("python3 -c 'from ctypes import *;"
                + " exit(CDLL(\"./verbs-check.so\").main(2, (c_char_p * 2)(b\"\", b\"fork\")))'");
    }

    @Test
    void eachVerbWorksOrSaysThatItIsUnsupported() {
        String report = crossTheSwitch("verbs-check probe");
        Results.save("verbs.tsv", report);

        assertEquals(
                List.of("EOPNOTSUPP", "ok"),
                report.lines()
                        .map(line -> line.replaceAll(".*\t", ""))
                        .distinct()
                        .sorted()
                        .toList(),
                report);
    }

    private String crossTheSwitch(String program) {
        long before = wireBytes("node1");
        String output = stage.run("muslin on node1 " + program);
        assertTrue(wireBytes("node1") > before);
        return output;
    }
}
