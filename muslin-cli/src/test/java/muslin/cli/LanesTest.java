package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import muslin.cli.harness.OpenSm;
import muslin.cli.harness.Running;
import muslin.cli.harness.Tshark;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Lanes, receive queues and congestion control, as stock tools see and set them. */
class LanesTest extends StageTest {
    private final List<Running> writers = new ArrayList<>();

    /** Starts node1, node2, ... writing to node4 without end, each on its SL. */
    private void startWriters(int... levels) {
        for (int i = 0; i < levels.length; i++) {
            String tool = "ib_write_bw -F -D 600 -u 20 -S " + levels[i] + " -p " + (PORT + i);
            writers.add(stage.serve("node4", tool, PORT + i));
            writers.add(stage.start("muslin on node" + (i + 1) + " " + tool + " node4"));
        }
    }

    @AfterEach
    void stopWriters() {
        writers.forEach(Running::kill);
        writers.clear();
    }

    /** What has entered the switch from each sender, at one moment. */
    private long[] packetsIn() {
        JsonNode ports = json("muslin counters switch1 --json").get("ports");
        return IntStream.range(0, 3)
                .mapToLong(i -> ports.get(i).at("/counters/port_rcv_packets").asLong())
                .toArray();
    }

    private void assertShares(double... expected) {
        Running.await(
                () -> {
                    long[] now = packetsIn();
                    return IntStream.range(0, 3).allMatch(i -> expected[i] == 0 || now[i] > 300);
                },
                writers::toString);
        long[] before = packetsIn();
        long[] moved = new long[3];
        Running.await(
                () -> {
                    long[] now = packetsIn();
                    Arrays.setAll(moved, i -> now[i] - before[i]);
                    return LongStream.of(moved).sum() > 3000;
                },
                writers::toString);
        for (int i = 0; i < 3; i++) {
            assertEquals(
                    expected[i],
                    (double) moved[i] / LongStream.of(moved).sum(),
                    0.03 * expected[i] + 0.001,
                    Arrays.toString(moved));
        }
    }

    @Test
    @DisplayName("ib_write_bw -S: weights 64:128:192 share a link 1:2:3")
    void configuredWeightsShareALink() {
        write("weights.yaml", "link-speed: 400M\nlanes:\n  low: [0:64, 1:128, 2:192]\n");
        stage.run("muslin up --detach --config weights.yaml");
        startWriters(0, 1, 2);
        assertShares(1 / 6.0, 2 / 6.0, 3 / 6.0);
    }

    @Test
    @DisplayName("ib_write_bw -S: two flows in one lane and one in another get 1:1:2")
    void equalLanesShareEqually() {
        stage.run("muslin up --detach --link-speed 400M");
        startWriters(0, 0, 1);
        assertShares(0.25, 0.25, 0.5);
    }

    @ParameterizedTest(name = "ib_write_bw -S under OpenSM with qos_vlarb_low {0}")
    @CsvSource(
            delimiter = '|',
            value = {"0:64,1:128,2:192 | 1 | 2 | 3", "0:64,1:64 | 1 | 1 | 0"})
    void openSmsTablesShareALink(String table, double first, double second, double third) {
        stage.run("muslin up --detach --link-speed 400M --sm none");
        var manager = new OpenSm(
                        stage,
                        "node4",
                        "-Q",
                        "qos_max_vls 8",
                        "qos_high_limit 0",
                        "qos_vlarb_high 0:0",
                        "qos_vlarb_low " + table,
                        "qos_sl2vl 0,1,2,3,4,5,6,7,0,1,2,3,4,5,6,7")
                .awaitSubnetUp();
        startWriters(0, 1, 2);
        double sum = first + second + third;
        assertShares(first / sum, second / sum, third / sum);
        manager.kill();
        stage.run("rm -r node4");
    }

    private String field(String query, String name) {
        return stage.run("muslin on node1 ibccquery " + query).replaceAll("(?s).*?\\b" + name + ":\\.*(\\S+).*", "$1");
    }

    @Test
    @DisplayName("ibccconfig slows live senders down, and ibccquery reads the settings and the logs")
    void congestionToolsActOnLiveTraffic() {
        stage.run("muslin up --detach --link-speed 400M");
        startWriters(0, 0, 0);
        assertShares(1 / 3.0, 1 / 3.0, 1 / 3.0);
        assertEquals(0, counter("switch1:4", "counters/port_mark_fecn"));

        // Only node1 reacts, and then rests for four packets after each: it gets a fifth of the link.
        stage.run("""
            muslin on node1 sh -ec '
                ibccconfig SwitchCongestionSetting 5 0x15 0x1e 0 15 8 0 0:0 0
                ibccconfig CongestionControlTable 1 2 0 0:0 0:1 1:8
                ibccconfig CACongestionSetting 1 1 0x1 60000 1 2 0'""");
        Running.await(() -> counter("node1", "counters/port_rcv_becn") > 10, writers::toString);
        assertShares(0.2, 0.4, 0.4);
        assertEquals(List.of("0x0f", "8"), List.of(field("SS 5", "Threshold"), field("SS 5", "Packet_Size")));
        assertTrue(field("SS 5", "Victim_Mask").endsWith("001e"));
        assertEquals(List.of("60000", "2"), List.of(field("CS 1", "CCTI_Timer"), field("CT 1", "CCTI_Limit")));
        assertEquals("31", field("CI 1", "ControlTableCap"));
        assertEquals(4, Integer.decode(field("CL 1", "Remote_LID_CN_Entry")));
        assertEquals(4, Integer.decode(field("CL 5", "DLID")));
        assertContains("SL 0 is slowed", stage.run("muslin inspect node1"));

        stage.run("muslin on node1 ibccconfig SwitchPortCongestionSetting 5 4 1 0 0 0 0");
        assertEquals("1", field("SP 5 4", "Valid"));
        Running.await(() -> !stage.run("muslin inspect node1").contains("is slowed"), () -> "the timer");
        assertShares(1 / 3.0, 1 / 3.0, 1 / 3.0);
    }

    @Test
    @DisplayName("ibccconfig sets a CC_Key, which then guards the settings")
    void keyGuardsTheSettings() {
        stage.run("muslin up --detach --congestion && muslin on node1 ibccconfig CongestionKeyInfo 5 0x1234 1 0 0");
        assertNotEquals(0, stage.start("muslin on node1 ibccquery -t 20 SS 5").status());
        assertEquals("0x0a", field("-c 0x1234 SS 5", "Threshold"));
        assertNotEquals("0", field("-c 0x1234 CK 5", "CC_KeyViolations"));
        stage.run("muslin on node1 sh -ec 'ibccquery CP 2; ibccquery TI 2; smpquery nodeinfo 2'");
    }

    @Test
    @DisplayName("OpenSM's --congestion_control sets switches and adapters")
    void openSmSetsCongestionControl() {
        stage.run("muslin up --detach --sm none");
        var manager = new OpenSm(
                        stage,
                        "node1",
                        "--congestion_control",
                        "cc_sw_cong_setting_control_map 0x15",
                        "cc_sw_cong_setting_threshold 0x9",
                        "cc_ca_cong_setting_port_control 1",
                        "cc_ca_cong_setting_control_map 0x1",
                        "cc_ca_cong_setting_ccti_timer 0 150",
                        "cc_ca_cong_setting_ccti_increase 0 1",
                        "cc_cct 0:0,0:1,0:2")
                .awaitSubnetUp();
        assertEquals(
                "0x09", field("SS " + json("muslin counters switch1:1 --json").at("/ports/0/lid"), "Threshold"));
        assertEquals("150", field("CS " + json("muslin counters node3 --json").at("/ports/0/lid"), "CCTI_Timer"));
        assertFalse(manager.log().contains("ERR"), manager::log);
        manager.kill();
        stage.run("rm -r node1");
    }

    @Test
    @DisplayName("A slow host backs up, and writing to cc_prescan makes it send CNPs")
    void slowHostShowsInInspectAndPrescansWhenTold() {
        write("slow.yaml", "congestion: on\nreceive-queue: {hosts: node4, service-rate: 5k/s, entries: 64}\n");
        stage.run("muslin up --detach --config slow.yaml");
        startWriters(0, 0);
        Running.await(
                () -> json("muslin inspect node4 --json")
                                .at("/receive_queues/0/contexts/1/waiting")
                                .asInt()
                        > 20,
                writers::toString);
        assertTrue(Pattern.compile("context 1, offset \\d+: opcode 0x0[678] QP")
                .matcher(stage.run("muslin inspect node4"))
                .find());
        String file = "/sys/class/infiniband/muslin0/ports/1/CCMgtA/cc_prescan";
        assertEquals("off\n", stage.run("muslin on node4 cat " + file));
        stage.run("muslin on node4 sh -c 'echo on >" + file + "'");
        Running.await(
                () -> json("muslin inspect node4 --json")
                        .at("/receive_queues/0/prescan")
                        .asBoolean(),
                () -> "the prescan");
        stage.run("muslin capture node4 -s 64 -c 3000 -w slow.pcap");
        assertTrue(Tshark.fields(stage, "slow.pcap", "infiniband.bth.opcode").contains(List.of("128")));
        assertEquals(
                "on\noff\n", stage.run("muslin on node4 sh -c 'echo maybe >$0; cat $0; echo off >$0; cat $0' " + file));
    }

    @Test
    void configuredPartitionKeepsOthersOut() {
        write(
                "keys.yaml",
                "partitions:\n  - {key: 0x7fff, limited: all, full: node4}\n  - {key: 0x10, full: [node1, node2]}\n");
        stage.run("muslin up --detach --config keys.yaml");
        String keys = "cat /sys/class/infiniband/muslin0/ports/1/pkeys/[01]";
        assertEquals("0x7fff\n0x8010\n", stage.run("muslin on node1 sh -c '" + keys + "'"));
        stage.pair(
                "node1",
                "ib_write_bw -F -n 5 --pkey_index=1",
                PORT,
                "node2",
                "ib_write_bw -F -n 5 --pkey_index=1 node1");
        writers.add(stage.serve("node1", "ib_write_bw -F -n 5 -u 8", PORT));
        assertNotEquals(
                0, stage.start("muslin on node3 ib_write_bw -F -n 5 -u 8 node1").status());
        assertContains("limited members", stage.run("muslin why node3"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        lanes: {lo: 0:64}                   | 'lo' is not a key here: give one of places, sl-to-vl
        lanes: {low: [0:300]}               | weight must be a whole number from 0 to 255
        lanes: {places: nod1, high-limit: 1} | the nearest names are node1
        receive-queue: {service-rate: 500}  | as in 500k/s
        receive-queue: {entries: 416}       | must not be a multiple of 13
        congestion: {timer: 5}              | '5' is not a time
        congestion: maybe                   | 'maybe' is not on or off
        """)
    void mistakeIsRefusedWithItsLine(String line, String cause) {
        write("wrong.yaml", "seed: 1\n" + line + "\n");
        String message = refusal("muslin up --config wrong.yaml");
        assertContains("wrong.yaml:2: ", message);
        assertContains(cause, message);
    }
}
