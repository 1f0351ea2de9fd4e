package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

/** rdma-core's own tests on RoCE. They pick the link-local or the IPv4 GID at random. */
class RoceSuiteTest extends RdmaCoreSuiteTest {
    @Override
    String topology() {
        return "star:2 --kind roce";
    }

    @Override
    String resultsFile() {
        return "suite-roce.tsv";
    }

    @Override
    List<String> inapplicable() {
        return List.of();
    }

    @Test
    void theEthernetOnlyTestPasses() {
        assertEquals("ok", resultOf(NEEDS_ETHERNET));
    }
}
