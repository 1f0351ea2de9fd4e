package muslin.cli;

import static muslin.cli.StageTest.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import muslin.cli.harness.Running;
import muslin.cli.harness.Tshark;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Stock programs and Muslin's own commands with {@code --kind roce}. */
class RoceTest extends FabricTest {
    private static final String UCX = "env UCX_TLS=rc_v ucx_perftest -w 10 -n 200 -p " + PORT;

    @Override
    String topology() {
        return "fat-tree:radix=4,levels=2 --kind roce";
    }

    @Test
    void aPortIsEthernetWithIpAddressesForGidsAndNoLid() {
        String devinfo = stage.run("muslin on node3 ibv_devinfo -v");

        for (String line : List.of(
                "link_layer:\\s+Ethernet",
                "PORT_ACTIVE",
                "port_lid:\\s+0\n",
                "sm_lid:\\s+0\n",
                "GID\\[  0]:\\s+fe80::.*, RoCE v2",
                "GID\\[  1]:\\s+::ffff:" + address("node3") + ", RoCE v2")) {
            assertTrue(Pattern.compile(line).matcher(devinfo).find(), line + " in " + devinfo);
        }
        assertEquals(
                "roce0\n", stage.run("muslin on node3 cat /sys/class/infiniband/muslin0/ports/1/gid_attrs/ndevs/1"));
        assertContains("node3:1, " + address("node3") + ", ACTIVE", stage.run("muslin counters node3"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "ibv_rc_pingpong -c -g 1 -n 100, 819200",
        "ibv_ud_pingpong -g 0 -s 1024 -n 100, 204800",
        "ib_write_bw -F -x 1 -n 100, 6553600",
        "ib_read_bw -F -x 0 -n 100, 6553600",
        "ib_send_bw -F -x 1 -c UC -n 100, 6553600",
        "ib_atomic_bw -F -x 1 -n 100, 10000",
        UCX + " -t tag_bw -s 65536, 13107200",
        UCX + " -t am_bw -x ud_verbs -d muslin0:1 -D bcopy -s 2048, 409600"
    })
    void movesItsDataByGid(String arguments, long leastBytes) {
        long before = wireBytes("node8");

        String output = stage.pair("node1", arguments, PORT, "node8", arguments + " node1");

        assertFalse(output.contains("invalid data"), output);
        assertTrue(wireBytes("node8") - before > leastBytes);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "rping -V -C 100 -S 4096, -s, -c -a node1, 819200",
        "udaddy -C 50 -S 1000, '', -s node1, 100000",
        "ib_write_bw -F -R -n 100, '', node1, 6553600",
        "ib_send_lat -F -R -c UD -s 1024 -n 100, '', node1, 204800",
        "fi_pingpong -p verbs -e msg -c -S 4096 -I 100, '', node1, 819200",
        "fi_pingpong -p verbs -e rdm -c -S 4096 -I 100, '', node1, 819200"
    })
    void movesItsDataByIpAddress(String tool, String serverOptions, String clientOptions, long leastBytes) {
        long before = wireBytes("node8");
        Running server = stage.start("muslin on node1 " + tool + " " + serverOptions);

        stage.startOnceListening(server, "muslin on node8 " + tool + " " + clientOptions)
                .succeed();

        server.succeed();
        assertTrue(wireBytes("node8") - before > leastBytes);
    }

    @Test
    void anMpiJobCrossesTheFabric() {
        stage.compileMpi("mpi-check");
        long before = wireBytes("node2");

        stage.run("muslin mpirun -np 3 mpi-check");

        assertTrue(wireBytes("node2") - before > 1 << 20);
    }

    @Test
    void mckeyReachesAnIpv4Group() {
        String mckey = "stdbuf -oL mckey -m 239.1.2.3 -C 50 -S 1000 -b ";
        Running member = stage.start("muslin on node1 " + mckey + "node1");
        member.awaitOutput("joined");

        stage.run("muslin on node8 " + mckey + "node8 -s");

        assertContains("data transfers complete", member.succeed());
    }

    @Test
    void whyNamesAddressesAndNeverALid() {
        stage.run("muslin why --clear; muslin fault drop node2 --opcode SEND_FIRST");
        String pingpong = "ibv_rc_pingpong -g 1 -n 1";
        Running server = stage.serve("node1", pingpong, PORT);
        assertNotEquals(0, stage.start("muslin on node2 " + pingpong + " node1").status());
        String inspected = stage.run("muslin inspect node1");
        server.kill();
        stage.run("muslin fault clear; ! muslin on node2 rping -c -a 127.1.2.3");

        String why = stage.run("muslin why");

        assertContains(address("node1") + " QP 0x", why);
        assertContains("did not answer", why);
        assertContains("drop (" + address("node2") + " to " + address("node1") + " QP 0x", why);
        assertContains("no host of this fabric has the address 127.1.2.3", why);
        assertContains(address("node2") + " QP 0x", inspected);
        assertFalse((why + inspected).contains("LID"), why + inspected);
    }

    @Test
    void aProgramThatGivesALidIsToldOfGids() {
        Running server = stage.serve("node1", "ibv_rc_pingpong", PORT);
        stage.start("muslin on node2 ibv_rc_pingpong node1").status();

        assertNotEquals(0, server.status());
        assertContains("ibv_modify_qp failed with EINVAL: RoCE has no LIDs", stage.run("muslin why node1"));
    }

    @Test
    void capturesAreEthernetAndAgreeWithTheCounters() {
        String pair =
                "ibv_rc_pingpong -g $g -n 5 -s 3001 & sleep 0.5; muslin on node2 ibv_rc_pingpong -g $g -n 5 -s 3001 node1";
        String words = stage.run("muslin run --kind roce --capture roce.pcap -- sh -c 'for g in 0 1; do " + pair
                + " || exit; wait; done >&2; cat /sys/class/infiniband/muslin0/ports/1/counters/port_xmit_data'");

        List<List<String>> rows = Tshark.fields(
                stage,
                "roce.pcap -o ip.check_checksum:TRUE",
                "frame.protocols",
                "eth.src",
                "frame.len",
                "udp.dstport",
                "ip.checksum.status");

        assertEquals(
                Set.of("eth:ethertype:ip:udp:infiniband 4791 1", "eth:ethertype:ipv6:udp:infiniband 4791 "),
                rows.stream()
                        .map(row -> row.get(0).replace(":data", "") + " " + row.get(3) + " " + row.get(4))
                        .collect(Collectors.toSet()));
        assertEquals(
                Long.parseLong(words.strip()),
                rows.stream()
                        .filter(row -> row.get(1).endsWith(":01"))
                        .mapToLong(row -> (Long.parseLong(row.get(2)) + 4) / 4)
                        .sum());
    }

    @Test
    void eachPortOfAHostHasItsOwnAddress() {
        String received = stage.run("""
            muslin run --kind roce -t star:2,ports=2 -- bash -ec '
            port=/sys/class/infiniband/muslin0/ports/2
            grep -qx roce1 $port/gid_attrs/ndevs/1
            rping -s -a ${MUSLIN_ADDRESS%.*}.3 -V -C 10 -S 10000 >&2 &
            for try in {1..50}; do sleep 0.2; muslin on node2 rping -c -a ${MUSLIN_ADDRESS%.*}.3 -V -C 10 -S 10000 && break; done >&2
            cat $port/counters/port_rcv_data'
            """);

        assertTrue(4 * Long.parseLong(received.strip()) > 100_000, received);
    }

    @Test
    void builtInTrafficGetsThroughCorruption() {
        stage.run("muslin fault corrupt node5 --rate 1%");
        JsonNode result = json("muslin traffic pair node4 node5 --size 4MB --json");
        stage.run("muslin fault clear");

        assertEquals(4_000_000, result.get("delivered_bytes").asLong());
        assertTrue(stage.sysfs("node5", "counters/port_rcv_errors") > 0);
    }

    @Test
    void simulatedFlowsFinish() {
        JsonNode result = json("printf 'Nodes 4\\nConnections 1\\n0->3 start 0 size 1000000\\n' >one.cm;"
                + " muslin simulate --kind roce --traffic one.cm --json");

        assertEquals(1_000_000, result.get("delivered_bytes").asLong());
    }

    private String address(String host) {
        return stage.run("muslin on " + host + " printenv MUSLIN_ADDRESS").strip();
    }
}
