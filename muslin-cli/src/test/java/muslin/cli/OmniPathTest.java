package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** Debian's Omni-Path tools under the built-in manager. The hosts have LIDs 1 to 4, and the switch LID 5. */
class OmniPathTest extends FabricTest {
    private static final String CLEAR = "muslin on node2 opapmaquery -o clearportstatus -n 0x2";

    @Override
    String topology() {
        return "star:4 --kind omni-path";
    }

    private String squeezed(String command) {
        return stage.run("muslin on node1 " + command).replaceAll("\\s+", " ");
    }

    @Test
    @DisplayName("opainfo")
    void opainfoShowsAnActivePort() {
        String info = stage.run("muslin run --kind omni-path -- opainfo").replaceAll("\\s+", " ");
        for (String part : List.of(
                "hfi1_0:1", "PortState: Active", "LinkSpeed Act: 25Gb", "LinkWidth Act: 4", "Link Quality: 5")) {
            StageTest.assertContains(part, info);
        }
    }

    private static final String QUERIES = """
            -l 2 -o nodedesc; node2 hfi1_0
            -o nodeinfo 1 3; NodeGuid: 0x024d550000000030 PortGuid: 0x024d550000000030
            -o nodeinfo -l 5 4; NodeGuid: 0x024d550000000040
            -l 2 -o ibnodeinfo; BaseVersion: 128 SmaVersion: 128
            -l 2 -o portinfo; BaseLID: 0x00000002 SMLID: 0x00000005
            -l 2 -o portinfo; 06:10240 07:10240 08: 0 09: 0 10: 0 11: 0 12: 0 13: 0 14: 0 15: 2048
            -l 5 -o portinfo -m 3; NeighborNodeGuid: 0x024d550000000030 NeighborPortNum: 1
            -l 5 -o pstateinfo; Port 4: PortState: Active PhysState: LinkUp
            -l 2 -o pkey; 0- 7: 0x8001 0x7fff 0xffff 0x0000
            -l 2 -o slsc; SC: 00 01 02 03 04 05 06 07 08 09
            -l 2 -o scsl; SL: 00 01 02 03 04 05 06 07 08 09
            -l 5 -o scsc; 4 , 3 |SC':00 01 02
            -l 2 -o scvlt; VLT: 00 01 02 03 04 05 06 07 00 01 02 03 04 05 06 15
            -l 5 -o scvlnt; Port 4 |VLNT: 00 01 02 03 04 05 06 07 00
            -l 2 -o vlarb; Indx VL Weight 0 0 64 1 1 64
            -l 5 -o bfrctrl; VL 7 : D: 512, S: 0
            -l 2 -o ledinfo; LedInfo: 0
            -l 5 -o swinfo; LinearFDBCap: 49152 LinearFDBTop: 0x00000005
            -l 5 -o swaggr; LinearFDBCap: 49152
            -l 5 -o linfdb; LID 0x00000003 -> Port 3
            -l 5 -o sminfo; PortGuid: 0x024d550100000001 State: Master
            -l 2 -o conginfo; Control Table Capacity: 31 Congestion Log Size: 96
            -l 2 -o hficonglog; LogType: HFI
            -l 5 -o swconglog; LogType: Switch
            -l 5 -o swportcong; Valid: No, Control Type: Congestion Control
            """;

    @Test
    @DisplayName("opasmaquery")
    void subnetAttributesAreDecoded() {
        QUERIES.lines()
                .map(line -> line.split("; ", 2))
                .forEach(row -> StageTest.assertContains(row[1], squeezed("opasmaquery " + row[0])));
    }

    @Test
    void infiniBandsTablesComeInTheirOwnSegments() {
        assertEquals(
                5,
                stage.run("muslin on node1 saquery -N")
                        .lines()
                        .filter(line -> line.contains("NodeRecord"))
                        .count());
    }

    /** The port's figure, and then each lane's. */
    private List<Long> figures(int lid, String pattern) {
        return Pattern.compile(pattern)
                .matcher(squeezed("opapmaquery -o getportstatus -m 1 -w 0x80ff -l " + lid))
                .results()
                .map(match -> Long.parseLong(match.group(1)))
                .toList();
    }

    private void write(String options) {
        String command = "ib_write_bw -m 4096 " + options;
        stage.pair("node3", command, PORT, "node2", command + " node3");
    }

    @Test
    @DisplayName("opapmaquery: flits and packets of each lane, and clearing by mask")
    void lanesAddUpToThePort() {
        String flits = "Xmit Data \\d+ MB \\((\\d+) Flits";
        String packets = "Xmit Pkts (\\d+)";
        stage.run(CLEAR);
        write("-S 1 -n 100 -s 4096");
        write("-S 2 -n 50 -s 1001");
        // A write has 40 bytes of headers and CRC, and is padded to a whole flit.
        assertEquals(
                List.of(100 * 517L + 50 * 131, 0L, 100 * 517L, 50 * 131L, 0L, 0L, 0L, 0L, 0L, 0L), figures(2, flits));
        // The answer to that query has left on VL0.
        assertEquals(List.of(151L, 1L, 100L, 50L, 0L, 0L, 0L, 0L, 0L, 0L), figures(2, packets));
        assertEquals(
                "51700\n100\n",
                stage.run(
                        "muslin on node2 sh -c 'cd /sys/class/infiniband/hfi1_0/ports/1/hw_counters; cat TxFlitVL1 TxPktVL1'"));
        StageTest.assertContains("(51700 Flits)", squeezed("opapmaquery -o getdatacounters -l 5 -n 0xc -w 0x2"));

        stage.run(CLEAR + " -e 0x80000000");
        assertEquals(Collections.nCopies(10, 0L), figures(2, flits));
        assertEquals(List.of(100L, 50L), figures(2, packets).subList(2, 4));
    }

    @Test
    @DisplayName("opapmaquery: transmit wait in an incast")
    void anIncastWaitsOnItsLane() {
        stage.run(CLEAR + " && muslin traffic incast --size 4MiB --sl 3 --to node4");
        List<Long> waits = figures(2, "Xmit Wait (\\d+)");
        long lane = json("muslin counters --json node2")
                .at("/ports/0/lanes/3/port_xmit_wait")
                .asLong();
        assertTrue(lane > 100_000, "only " + lane);
        assertEquals(List.of(lane, 0L, 0L, 0L, lane, 0L), waits.subList(0, 6));
    }

    @Test
    @DisplayName("opapmaquery: error counters and error information")
    void errorsAreCountedRecordedAndCleared() {
        stage.run("muslin fault corrupt switch1:3 --direction in --nth 1");
        write("-n 5 -u 10");
        stage.run("muslin fault clear");
        String port = " -l 5 -n 0x8";
        StageTest.assertContains("Rcv Errors 1 ", squeezed("opapmaquery -o geterrorcounters" + port));
        String recorded = squeezed("opapmaquery -o geterrorinfo" + port);
        squeezed("opapmaquery -o clearerrorinfo" + port);
        assertNotEquals(recorded, squeezed("opapmaquery -o geterrorinfo" + port));
        StageTest.assertContains(
                "BaseVersion: 128 ClassVersion: 128 RespTime: 1 s", squeezed("opapmaquery -o classportinfo"));
    }

    @Test
    @DisplayName("opaportconfig: a narrower link")
    void aPortTrainsToTheWidthThatIsEnabled() {
        squeezed("opaportconfig -l 5 -m 4 -w 4 bounce");
        StageTest.assertContains(
                "LinkWidth Act: 3 En: 1,2,3,4",
                stage.run("muslin on node4 opainfo").replaceAll("\\s+", " "));
        squeezed("opaportconfig -l 5 -m 4 -w 15 bounce");
        StageTest.assertContains(
                "LinkWidth Act: 4 En: 1,2,3,4",
                stage.run("muslin on node4 opainfo").replaceAll("\\s+", " "));
    }
}
