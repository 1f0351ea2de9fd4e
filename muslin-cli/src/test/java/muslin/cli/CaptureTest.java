package muslin.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import muslin.cli.harness.Running;
import muslin.cli.harness.Tshark;
import muslin.wire.Psn;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** Captures, as tshark reads them. */
class CaptureTest extends StageTest {
    @Test
    @DisplayName("tshark decodes RC, UC, UD, connection management and management packets")
    void tsharkDecodesEveryKindOfPacket() {
        stage.run("muslin up --detach --capture all.pcap");
        for (String tool : List.of(
                "ibv_rc_pingpong -n 3",
                "ibv_rc_pingpong -n 3 -g 0 -s 61",
                "ibv_uc_pingpong -n 3",
                "ibv_ud_pingpong -n 3",
                "ib_write_bw -F -n 5 -s 9000",
                "ib_read_bw -F -n 5 -s 9000",
                "ib_atomic_bw -F -n 5",
                "ib_atomic_bw -F -n 5 -A CMP_AND_SWAP")) {
            stage.pair("node1", tool, PORT, "node2", tool + " node1");
        }
        stage.run("muslin on node1 rping -s -C 2 & " + WhyTest.untilItWorks("muslin on node2 rping -c -a node1 -C 2")
                + "; wait");
        stage.run("muslin on node3 sh -c 'ibnetdiscover && smpquery portinfo 2 && perfquery 1'");
        long sent = IntStream.rangeClosed(1, 4)
                .mapToLong(n -> stage.sysfs("node" + n, "counters/port_xmit_packets"))
                .sum();
        stage.run("muslin down");

        List<List<String>> packets = Tshark.fields(stage, "all.pcap", "_ws.malformed", "_ws.col.Info");
        assertEquals(sent, packets.size());
        assertEquals(
                List.of(),
                packets.stream().filter(row -> !row.getFirst().isEmpty()).toList());
        String kinds = packets.stream().map(List::getLast).distinct().collect(joining("\n"));
        for (String kind : List.of(
                "RC Send First",
                "RC Send Only",
                "UC Send Last",
                "UD Send Only",
                "RC RDMA Write Middle",
                "RC RDMA Read Request",
                "RC RDMA Read Response Last",
                "RC Fetch Add",
                "RC Compare Swap",
                "RC Atomic Acknowledge",
                "RC Acknowledge",
                "ConnectRequest",
                "ConnectReply",
                "ReadyToUse",
                "DisconnectRequest",
                "SubnAdmGet(PathRecord)",
                "SubnGet(NodeInfo)",
                "SubnGetResp(PortInfo)",
                "PortCounters")) {
            assertContains(kind, kinds);
        }
    }

    @Test
    void stalledReaderSlowsTheFabricAndMissesNothing() {
        stage.run("muslin up --detach && mkfifo go");
        Running reader =
                stage.start("{ muslin capture node1 -w - -c 33000 2>&3 | { read -r <go; cat >piped.pcap; }; } 3>&1");
        reader.awaitOutput("capturing");
        Running server = stage.serve("node1", "ib_write_bw -F -N -s 4096 -n 20000", PORT);
        Running client = stage.start("muslin on node2 ib_write_bw -F -N -s 4096 -n 20000 node1");
        Running.await(() -> stage.sysfs("node1", "counters/port_rcv_packets") > 100, client::toString);
        assertTrue(counter("node1", "counters/port_rcv_packets") < 2000);
        stage.run("echo >go");
        client.succeed();
        server.succeed();
        assertContains("captured 33000 packets", reader.succeed());
        assertEquals(0, counter("node2", "transport/rc_timeouts"));

        List<Integer> psns = Tshark.fields(stage, "piped.pcap", "erf.flags.cap", "infiniband.bth.psn").stream()
                .filter(row -> row.getFirst().equals("1"))
                .map(row -> Integer.parseInt(row.getLast()))
                .toList();
        assertTrue(psns.size() >= 16500);
        for (int i = 1; i < psns.size(); i++) {
            assertEquals(1, Psn.distance(psns.get(i - 1), psns.get(i)));
        }
    }

    @Test
    void captureLeftRunningEndsWholeWithItsFabric() {
        stage.run("""
            muslin run -- sh -c 'muslin capture switch1:2 -s 40 -w left.pcap &
                until [ -s left.pcap ]; do sleep 0.05; done; perfquery 2'""");
        assertEquals(
                List.of(List.of("290", "40")),
                Tshark.fields(stage, "left.pcap", "frame.len", "frame.cap_len").stream()
                        .distinct()
                        .toList());
    }

    @Test
    void captureEndsWellWhenItsFabricIsStopped() {
        stage.run("muslin up --detach");
        Running capture = stage.start("muslin capture node1 -w down.pcap 2>&1");
        capture.awaitOutput("capturing");
        stage.run("muslin on node1 perfquery 2 && muslin down");
        assertContains("captured", capture.succeed());
    }

    @Test
    void badInputCostsNoEarlierCapture() {
        stage.run("muslin up --detach && echo kept >old.pcap");
        assertContains("the nearest names are node1", refusal("muslin capture nod1 -w old.pcap"));
        assertContains("/old.pcap: cannot write it: permission denied", refusal("muslin capture node1 -w /old.pcap"));
        assertContains(
                "no/x.pcap: cannot write it: its directory does not exist",
                refusal("muslin up --name other --capture no/x.pcap"));
        assertContains("already running", refusal("muslin up --capture old.pcap"));
        assertEquals("kept\n", stage.run("cat old.pcap"));
        Running full = stage.start("muslin capture node1 -w /dev/full");
        assertEquals(1, full.status());
        assertContains("the capture is cut short", full.errors());
    }
}
