package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muslin.cli.harness.Results;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** rdma-core's own tests, as Debian's python3-pyverbs ships them. */
class RdmaCoreSuiteTest extends FabricTest {
    private static final Path SOFT_ROCE_PASSES =
            Stage.CHECKOUT.resolveSibling("shared/data/pyverbs-pass-on-softroce.txt");
    static final String NEEDS_ETHERNET = "tests.test_addr.AHTest.test_create_ah_roce";
    private static final Pattern RESULT =
            Pattern.compile("(?ms)^test\\w+ \\((tests\\.[\\w.]+)\\).*? \\.\\.\\. .*?(ok|FAIL|ERROR|skipped [^\\n]*)$");

    /** The suite asks {@code ip} for the interface's address, and {@code ip} asks the real kernel. */
    private static final String PREPARE = """
            cp -r /usr/share/doc/rdma-core/tests . && gunzip tests/*.gz && cat > ip <<'END' && chmod +x ip
            #!/bin/sh
            printf '[{"address": "00:00:00:00:00:00", "addr_info": [{"local": "%s"}]}]' "$MUSLIN_ADDRESS"
            END
            """;

    private final Map<String, String> results = new TreeMap<>();
    private Running suite;

    @BeforeAll
    void runSuite() {
        stage.run(PREPARE);
        suite = stage.start("PATH=$PWD:$PATH muslin on node1 /usr/bin/python3 tests/run_tests.py -v --dev muslin0");
        suite.status();
        RESULT.matcher(suite.errors()).results().forEach(found -> results.put(found.group(1), found.group(2)));
        var table = new StringBuilder();
        results.forEach((test, result) -> table.append(test + "\t" + result + "\n"));
        Results.save(resultsFile(), table.toString());
    }

    String resultsFile() {
        return "suite.tsv";
    }

    /** The tests that pass on Soft-RoCE and cannot run on this kind of fabric. */
    List<String> inapplicable() {
        return List.of(NEEDS_ETHERNET);
    }

    String resultOf(String test) {
        return String.valueOf(results.get(test));
    }

    @Test
    void nothingFailsAndTheAdapterCarriesTheTraffic() {
        suite.succeed();
        assertTrue(suite.errors().contains("Ran " + results.size() + " tests"), suite.toString());
        assertTrue(stage.sysfs("node1", "hw_counters/loop_pkts") > 1000);
    }

    @Test
    void whatPassesOnSoftRocePassesHere() throws IOException {
        if (!Files.exists(SOFT_ROCE_PASSES) && System.getenv("CI") == null) {
            String reason = "no comparison with Soft-RoCE: " + SOFT_ROCE_PASSES + " is absent";
            System.out.println(reason);
            Assumptions.abort(reason);
        }
        assertEquals(inapplicable(), notPassed(Files.readAllLines(SOFT_ROCE_PASSES).stream()));
    }

    @Test
    void connectionManagerTestsPass() {
        assertAllPass(10, "tests\\.test_rdmacm\\..*");
    }

    @Test
    void onDemandPagingTestsPass() {
        assertAllPass(8, "tests\\.test_odp\\.(?!.*(prefetch|huge|xrc)).*");
    }

    private void assertAllPass(int count, String pattern) {
        List<String> tests =
                results.keySet().stream().filter(test -> test.matches(pattern)).toList();
        assertEquals(count, tests.size(), tests.toString());
        assertEquals(List.of(), notPassed(tests.stream()), suite::toString);
    }

    private List<String> notPassed(Stream<String> tests) {
        return tests.filter(test -> !"ok".equals(results.get(test))).toList();
    }
}
