package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Open MPI and UCX, with every way round the fabric switched off. */
class MpiTest extends FabricTest {
    private static final int UCX_PORT = 13337;

    @BeforeAll
    void compile() {
        stage.compileMpi("mpi-check");
    }

    @Test
    @DisplayName("Open MPI: allreduce, alltoall and one-sided operations on 8 hosts")
    void collectivesAndOneSidedOperationsCrossTheSpines() {
        long before = topTierWords();

        String hosts = stage.run("muslin mpirun -np 8 mpi-check");

        assertEquals(
                IntStream.rangeClosed(1, 8).mapToObj(n -> "node" + n).toList(),
                hosts.lines().sorted().toList());
        // In the largest alltoall alone, each of 8 ranks sends 1 MiB to each of the 4 in the other pod.
        assertTrue(4 * (topTierWords() - before) > 32 << 20);
    }

    private long topTierWords() {
        long words = 0;
        for (JsonNode port : json("muslin counters --json").get("ports")) {
            boolean top = port.get("node").asString().matches("switch(17|18|19|20)");
            words += top ? port.at("/counters/port_xmit_data").asLong() : 0;
        }
        return words;
    }

    @Test
    @DisplayName("Open MPI: a job with no running fabric gets its own")
    void mpirunStartsAFabricIfNoneRuns() throws IOException {
        try (var bare = new Stage()) {
            String packets = bare.run("muslin mpirun -np 5 sh -c '"
                    + stage.run("command -v mpi-check").strip()
                    + " >/dev/null && cat /sys/class/infiniband/muslin0/ports/1/counters/port_rcv_data'");

            assertEquals(
                    5,
                    packets.lines()
                            .filter(words -> Long.parseLong(words) > 1 << 20)
                            .count(),
                    packets);
            assertEquals(List.of(), bare.leftFiles());
        }
    }

    @ParameterizedTest(name = "ucx_perftest {0}")
    @ValueSource(
            strings = {
                "-t tag_bw -s 65536",
                "-t tag_lat -s 512",
                "-t ucp_put_bw -s 65536",
                "-t ucp_get -s 65536",
                "-t am_bw -x rc_verbs -d muslin0:1 -D bcopy -s 2048",
                "-t am_bw -x ud_verbs -d muslin0:1 -D bcopy -s 2048"
            })
    void ucxUsesTheFabric(String test) {
        String command = "env UCX_TLS=rc_verbs,ud_verbs ucx_perftest -w 10 -n 500 " + test;
        long before = wireBytes("node16");

        stage.pair("node1", command, UCX_PORT, "node16", command + " node1");

        assertTrue(wireBytes("node16") - before > 500 * Long.parseLong(test.replaceAll(".* ", "")));
    }
}
