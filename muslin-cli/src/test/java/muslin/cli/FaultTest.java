package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Stock programs on a fabric that loses packets and links. */
class FaultTest extends StageTest {
    @BeforeAll
    void compile() {
        stage.compile("link-flap", "-libverbs");
        stage.compileMpi("mpi-check");
        write("lossy.yaml", """
            seed: 7
            faults:
              - {kind: drop, place: node1, rate: 1%}
              - {kind: corrupt, place: node1, rate: 0.01}
              - {kind: duplicate, place: node1, rate: 0.01}
              - {kind: reorder, place: node1, rate: 0.01}
            """);
    }

    private boolean everyFaultFired(long times) {
        return json("muslin fault list --json")
                .get("faults")
                .valueStream()
                .allMatch(fault -> fault.get("fired").asLong() >= times);
    }

    @Test
    @DisplayName("ibv_rc_pingpong -c with 1% each of loss, corruption, duplication and reordering")
    void countersAgreeWithTheCaptureOfALossyLink() {
        stage.run("muslin up --detach --config lossy.yaml");
        Running capture = stage.start("exec muslin capture node1 -s 64 -w lossy.pcap 2>&1");
        capture.awaitOutput("capturing");
        Running server = stage.serve("node1", "ibv_rc_pingpong -c -n 4000", PORT);
        Running client = stage.start("muslin on node2 ibv_rc_pingpong -c -n 4000 node1");
        Running.await(() -> everyFaultFired(15), client::toString);
        // The tool ends without waiting for its peer, so losing the very last ACK would fail it, as on hardware.
        stage.run("muslin fault clear");
        Matcher psn = Pattern.compile("local address: .* PSN 0x(\\w+)").matcher(client.succeed());
        assertTrue(psn.find());
        assertFalse(server.succeed().contains("invalid data"));
        stage.run("kill -INT " + capture.pid());
        capture.succeed();

        JsonNode port = json("muslin counters node1 --json").at("/ports/0");
        Map<String, Long> captured = CapturedCounts.of(stage, "lossy.pcap", 0.067, Integer.parseInt(psn.group(1), 16));
        var counted = new TreeMap<String, Long>();
        for (String name : List.of("rc_acks", "rc_resends", "rc_timeouts", "seq_naks", "rc_seqnak", "rc_dupreq")) {
            counted.put(name, port.get("transport").get(name).asLong());
        }
        counted.put("port_rcv_errors", port.at("/counters/port_rcv_errors").asLong());
        assertEquals(captured, counted);
        assertFalse(counted.containsValue(0L), counted::toString);
    }

    @Test
    @DisplayName("rping -V with 1% each of loss, corruption, duplication and reordering")
    void rpingValidatesItsDataOnALossyLink() {
        stage.run("muslin up --detach --config lossy.yaml");
        String pings = stage.run("muslin on node1 rping -s -S 60000 & "
                + WhyTest.untilItWorks(
                        "muslin on node2 rping -c -a node1 -S 60000 -C 12 -V -v | cut -c1-30 | grep rdma-ping")
                + "; kill $! || true");
        assertEquals(12, pings.lines().count(), pings);
        assertTrue(everyFaultFired(1));
    }

    @Test
    @DisplayName("Open MPI with 1% each of loss, corruption, duplication and reordering")
    void mpiGetsRightResultsOnALossyLink() {
        stage.run("muslin up --detach --config lossy.yaml");
        assertEquals(
                4,
                stage.run("UCX_RC_TIMEOUT=20ms muslin mpirun -np 4 mpi-check")
                        .lines()
                        .filter(line -> line.startsWith("node"))
                        .count());
        assertTrue(everyFaultFired(20));
        assertTrue(counter("node1", "transport/rc_resends") > 20);
    }

    @Test
    @DisplayName("A link flap shorter than the retry budget is survived")
    void shortFlapIsSurvived() {
        stage.run("muslin up --detach -t star:1,adapters=2");
        assertEquals(
                "port error\nstatuses 0 0 0 0 0 0 0 0\nport active\nRTS, data intact\n",
                stage.run("muslin on node1 link-flap 350ms"));
        assertEquals(1, counter("node1/muslin1", "counters/link_downed"));
        assertTrue(counter("switch1:2", "counters/port_xmit_discards") > 0);
    }

    @Test
    @DisplayName("A longer flap gives RETRY_EXC_ERR, flushes, and a QP that stays in Error")
    void longFlapBreaksTheConnection() {
        stage.run("muslin up --detach -t star:1,adapters=2");
        assertEquals(
                "port error\nstatuses 12 5 5 5 5 5 5 5\nport active\nError, data missing\n",
                stage.run("muslin on node1 link-flap 1500ms"));
        assertContains("retry_cnt 7; it got as far as switch1:2: the link is down", stage.run("muslin why"));
    }

    @Test
    @DisplayName("ib_write_bw goes on when its spine link is pulled")
    void pulledSpineLinkIsRoutedRound() {
        stage.run("muslin up --detach -t fat-tree:radix=4,levels=2 --link-speed 1G");
        Running server = stage.serve("node8", "ib_write_bw -F -n 4000", PORT);
        Running client = stage.start("muslin on node1 ib_write_bw -F -n 4000 node8");
        Running.await(() -> stage.sysfs("node8", "counters/port_rcv_packets") > 100, client::toString);
        boolean third = counter("switch1:3", "counters/port_xmit_packets") > 100;
        stage.run("muslin fault link-down switch1:" + (third ? 3 : 4));
        client.succeed();
        server.succeed();
        assertTrue(counter("switch1:" + (third ? 4 : 3), "counters/port_xmit_packets") > 100);
        assertTrue(stage.sysfs("node8", "counters/port_rcv_packets") >= 4000 * 16);
    }

    @Test
    @DisplayName("iblinkinfo shows a degraded link's width, and smpquery times out on a silent node")
    void degradedLinkAndSilentNodeShowInTheDiagnostics() {
        stage.run("muslin up --detach && muslin fault degrade node2 --width 1x && muslin fault silence node3");
        assertContains(" 1X ", stage.run("muslin on node1 iblinkinfo -t 20 --line 2>&1 | grep 'node2 '"));
        assertNotEquals(
                0, stage.start("muslin on node1 smpquery -t 20 nodeinfo 3").status());
        stage.run("muslin fault clear 2 && muslin on node1 smpquery nodeinfo 3");
        assertContains("1   active  1      degrade node2 --width 1x", stage.run("muslin fault list"));
    }

    @Test
    @DisplayName("The guide's link-flap test")
    void guidesExamplePasses() throws IOException {
        String guide = Files.readString(Stage.CHECKOUT.resolve("docs/ci.md"));
        write("link-flap.sh", guide.replaceAll("(?s).*```sh\n(.*?)```.*", "$1"));
        stage.run("muslin run -- sh link-flap.sh");
    }

    @Test
    void badInputNamesItsCauseAndChangesNothing() {
        stage.run("muslin up --detach");
        assertContains("the nearest names are node1", refusal("muslin fault drop nodee1"));
        assertContains("its ports are 1 to 4", refusal("muslin fault link-down switch1:9"));
        assertContains("rate must be from 0 to 1", refusal("muslin fault drop node1 --rate 1.5"));
        assertContains("give one of drop, corrupt", refusal("muslin fault dorp node1"));
        assertContains("the nearest are write", refusal("muslin fault drop node1 --opcode wirte"));
        assertContains("'200' is not a time", refusal("muslin fault link-down node1 --for 200"));
        assertContains("link-down has no option 'rate'", refusal("muslin fault link-down node1 --rate 0.5"));
        assertContains("is only 4xHDR", refusal("muslin fault degrade node1 --width 8x"));
        assertContains("node1 has no QP 0x5", refusal("muslin fault qp-error node1 --qpn 5"));
        assertContains("there is no fault 3", refusal("muslin fault clear 3"));
        assertEquals("No fault is set.\n", stage.run("muslin fault list"));
        assertEquals(4, json("muslin status --json").get("active_links").asInt());
    }

    @Test
    void configurationMistakesAreRefusedWithTheirLines() {
        write("key.yaml", "topology: star:2\nfaults:\n  - kind: drop\n    place: node1\n    rat: 0.1\n");
        write("place.yaml", "topology: star:2\nfaults:\n  - kind: drop\n    place: node3\n");
        assertContains("key.yaml:5: 'rat' is not a key here", refusal("muslin up --config key.yaml"));
        assertContains("place.yaml:3: nothing is called 'node3'", refusal("muslin up --config place.yaml"));
        assertContains("the nearest are place.yaml", refusal("muslin up --config plaec.yaml"));
        assertEquals(List.of(), stage.leftFiles());
        stage.run("muslin run --config place.yaml -t star:3 -- true");
    }
}
