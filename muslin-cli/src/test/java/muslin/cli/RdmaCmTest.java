package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import muslin.cli.harness.Running;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs that connect through librdmacm, with the server on node1 and the client in another pod. */
class RdmaCmTest extends FabricTest {
    private static final String FIO =
            "fio --name=rdma --ioengine=rdma --port=" + PORT + " --bs=64k --size=8m --iodepth=1 --thread";

    @BeforeAll
    void compile() {
        stage.compile("cm-connections", "-lrdmacm", "-libverbs");
        stage.compile("cm-check", "-lrdmacm", "-lpthread");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "rping -V -C 100 -S 4096, -s, -c -a node1, 819200",
        "ucmatose -c 4 -C 50 -S 1000 -m, '', -s node1, 400000",
        "udaddy -C 50 -S 1000, '', -s node1, 100000",
        "rstream -T v -S 65536 -C 20 -I 2, '', -s node1, 5242880",
        "ib_write_bw -F -R -n 100, '', node1, 6553600",
        "ib_read_bw -F -R -q 4 -n 25, '', node1, 6553600",
        "fi_pingpong -p verbs -e msg -c -S 4096 -I 100, '', node1, 819200",
        "fi_pingpong -p verbs -e rdm -c -S 4096 -I 100, '', node1, 819200",
        "qperf, '', node1 -cm1 -t 1 rc_bw quit, 6553600",
        FIO + ", --rw=read, --rw=write --hostname=$(muslin on node1 printenv MUSLIN_ADDRESS) --verb=write, 8388608"
    })
    void movesItsDataOverTheFabric(String tool, String serverOptions, String clientOptions, long leastBytes) {
        long before = wireBytes("node16");

        Running server = stage.start("muslin on node1 " + tool + " " + serverOptions);
        runOnceListening(server, tool + " " + clientOptions);
        server.succeed();

        long bytes = wireBytes("node16") - before;
        assertTrue(bytes > leastBytes, bytes + " bytes on the link");
    }

    /** The client connects twice and never asks again, so it fails if the server is not listening yet either time. */
    @Test
    @DisplayName("ib_send_lat -F -R -c UD")
    void datagramsFindTheirServer() {
        long before = wireBytes("node16");
        stage.run("""
            tool='ib_send_lat -F -R -c UD -s 1024 -n 100'
            for try in {1..20}; do
                muslin on node1 $tool & sleep 0.5
                muslin on node16 $tool node1 && { wait $!; exit; }
                kill $!; wait
            done; false""");
        assertTrue(wireBytes("node16") - before > 204_800);
    }

    @Test
    void rcopyMakesAnIdenticalFile() {
        long before = wireBytes("node16");
        stage.run("head -c 5000001 /dev/urandom > original");

        Running server = stage.start("muslin on node1 rcopy");
        server.awaitOutput("waiting for connection");
        stage.run("muslin on node16 rcopy original node1:copy && cmp original copy");
        server.kill();

        assertTrue(wireBytes("node16") - before > 5_000_001);
    }

    @Test
    void mckeyReachesTheMembersOfItsGroupAndNobodyElse() {
        String mckey = "stdbuf -oL mckey -m 239.1.2.3 -C 50 -S 1000 -b ";
        long memberBefore = wireBytes("node7");
        long strangerBefore = wireBytes("node2");

        Running near = stage.start("muslin on node1 " + mckey + "node1");
        Running far = stage.start("muslin on node7 " + mckey + "node7");
        near.awaitOutput("joined");
        far.awaitOutput("joined");
        stage.run("muslin on node16 " + mckey + "node16 -s");

        assertTrue(near.succeed().contains("data transfers complete"), near.toString());
        assertTrue(far.succeed().contains("data transfers complete"), far.toString());
        assertTrue(wireBytes("node7") - memberBefore > 50_000);
        assertEquals(strangerBefore, wireBytes("node2"));
    }

    @Test
    void aThousandConnectionsTakeFiveMadsEach() {
        long before = stage.sysfs("node1", "counters/port_rcv_packets");
        long sentBefore = stage.sysfs("node1", "counters/port_xmit_packets");
        String command = "cm-connections 1000 " + PORT;

        Running server = stage.start("muslin on node1 " + command);
        server.awaitOutput("listening");
        String output = stage.run("muslin on node16 " + command + " node1");
        server.succeed();

        assertTrue(output.startsWith("1000 connections in "), output);
        assertEquals(3000, stage.sysfs("node1", "counters/port_rcv_packets") - before);
        assertEquals(2000, stage.sysfs("node1", "counters/port_xmit_packets") - sentBefore);
    }

    @Test
    void thePeerOfAKilledProcessIsDisconnected() {
        long before = wireBytes("node16");
        Running server = stage.start("muslin on node1 rping -s -S 65000");
        Running client = startOnceListening(server, "rping -c -a node1 -S 65000");
        Running.await(() -> wireBytes("node16") - before > 1 << 20, client::toString);

        server.kill();

        client.status();
        assertTrue(client.errors().contains("DISCONNECT EVENT"), client.toString());
    }

    @Test
    void refusalsPortsMigrationAndMistakesAreAsOnLinux() {
        stage.run("muslin on node4 cm-check node11");

        assertTrue(wireBytes("node11") > 0);
    }

    private void runOnceListening(Running server, String client) {
        startOnceListening(server, client).succeed();
    }

    private Running startOnceListening(Running server, String client) {
        return stage.startOnceListening(server, "muslin on node16 " + client);
    }
}
