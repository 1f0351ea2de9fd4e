package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.cli.harness.OpenSm;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Stock OpenSM manages a fat tree of 16 hosts that has no other manager. */
class OpenSmTest {
    private static final int PORT = 18641;
    private static final Path SAMPLES = Stage.CHECKOUT.resolveSibling("shared/data/topologies/opensm");
    private static final String SYSFS = "/sys/class/infiniband/muslin0/ports/1/";
    private static final int WRITTEN_WORDS = 100 * 65536 / 4;

    private Stage stage;

    @BeforeEach
    void startFabric() throws IOException {
        stage = new Stage();
        stage.run("muslin up --detach --sm none -t fat-tree:radix=4,levels=3");
    }

    @AfterEach
    void stopFabric() {
        try {
            stage.run("muslin down");
        } finally {
            stage.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"minhop", "updn", "ftree", "dfsssp"})
    void routesCarryPerftestAndRping(String engine) {
        assertEquals("2: INIT", sysfs("node16", "state"));

        OpenSm manager = new OpenSm(stage, "node1", "-Q -R " + engine + ",no_fallback").awaitSubnetUp();

        assertTrue(manager.log().contains(engine + " tables configured on all switches"), manager.log());
        assertEquals(48, activeLinks());
        write("node16", "node3", "");
        long before = stage.sysfs("node9", "counters/port_rcv_data");
        Running server = stage.start("muslin on node9 rping -s -V -C 20 -S 4096");
        stage.run(
                "for try in {1..50}; do sleep 0.1; muslin on node6 rping -c -a node9 -V -C 20 -S 4096 && exit; done; false");
        server.succeed();
        assertTrue(stage.sysfs("node9", "counters/port_rcv_data") - before > 20 * 1024);
        assertFalse(manager.log().contains("ERR "), manager.log());
        assertEquals("", stage.run("muslin why"));
    }

    @Test
    void aTrapMakesItRouteRoundAPulledLink() {
        OpenSm manager = new OpenSm(stage, "node1", "").awaitSubnetUp();
        String trace = stage.run("muslin on node1 ibtracert " + lid("node16") + " " + lid("node3"));
        Matcher firstSwitch = Pattern.compile("\"(switch\\d+)\"\n\\[(\\d+)]").matcher(trace);
        assertTrue(firstSwitch.find(), trace);
        String place = firstSwitch.group(1) + ":" + firstSwitch.group(2);
        String fault = stage.run("muslin fault link-down " + place).strip();

        manager.awaitLog("num:128", 1).awaitLog("SUBNET UP", 2);
        assertEquals(47, activeLinks());
        write("node16", "node3", "");
        assertTrue(port(place).at("/counters/port_xmit_data").asLong() < WRITTEN_WORDS / 10);
        stage.run("muslin fault clear " + fault);
        Running.await(() -> activeLinks() == 48, manager::log);
    }

    @Test
    void aStandbyTakesOverFromAKilledMasterAndProgramsHearOfIt() {
        Running watcher = stage.start("muslin on node5 stdbuf -oL ibv_asyncwatch");
        watcher.awaitOutput("async event FD");
        OpenSm master = new OpenSm(stage, "node1", "-p 9").awaitSubnetUp();
        OpenSm standby = new OpenSm(stage, "node16", "-p 3", "sminfo_polling_timeout 200", "polling_retry_number 2")
                .awaitLog("Entering STANDBY", 1);
        master.awaitLog("num:144", 1);
        assertEquals(2, Integer.decode(sysfs("node16", "cap_mask")) & 2);
        for (String event : List.of("LID_CHANGE", "SM_CHANGE", "CLIENT_REREGISTER", "PORT_ACTIVE")) {
            watcher.awaitOutput("IBV_EVENT_" + event);
        }
        int heard = watcher.output().length();

        master.kill();

        standby.awaitSubnetUp();
        assertEquals(sysfs("node16", "lid"), sysfs("node5", "sm_lid"));
        assertEquals(0, Integer.decode(sysfs("node1", "cap_mask")) & 2);
        assertTrue(stage.run("muslin on node5 sminfo").contains("priority 3 state 3 SMINFO_MASTER"));
        Running.await(
                () -> watcher.output().substring(heard).matches("(?s).*SM_CHANGE.*CLIENT_REREGISTER.*"),
                watcher::toString);
        write("node1", "node9", "");
    }

    @Test
    void publishedPartitionsReachEveryPortAndCarryTraffic() throws IOException {
        give("partitions", sample("partitions.conf"));
        Running watcher = stage.start("muslin on node5 stdbuf -oL ibv_asyncwatch");
        watcher.awaitOutput("async event FD");

        new OpenSm(stage, "node1", "-P partitions").awaitSubnetUp();

        watcher.awaitOutput("IBV_EVENT_PKEY_CHANGE");
        for (int host = 1; host <= 16; host++) {
            assertEquals(Set.of("0xffff", "0x8001", "0x8002", "0x8003", "0x9000"), Set.copyOf(pkeys("node" + host)));
        }
        for (int index = 0; index < 5; index++) {
            assertEquals(pkeys("node2").get(index), pkeys("node15").get(index));
            write("node2", "node15", "--pkey_index " + index);
        }
    }

    @Test
    void aHostLeftOutOfAPartitionCannotTalkInIt() {
        give("partitions", """
                Default=0x7fff: ALL=full;
                inside=0x0011: %s=full, %s=full;
                outside=0x0022: %s=full;
                """.formatted(guid("node2"), guid("node15"), guid("node8")));
        OpenSm manager = new OpenSm(stage, "node1", "-P partitions").awaitSubnetUp();
        assertEquals(List.of("0xffff", "0x8022"), pkeys("node8"));

        write("node2", "node15", "--pkey_index 1");
        long before = stage.sysfs("node15", "counters/port_rcv_data");
        Running server = stage.serve("node15", perftest("--pkey_index 1 -u 8"), PORT);
        Running outsider = stage.start("muslin on node8 " + perftest("--pkey_index 1 -u 8") + " node15");

        assertNotEquals(0, outsider.status());
        server.kill();
        assertTrue(outsider.errors().contains("Failed status 12"), outsider.toString());
        assertEquals(before, stage.sysfs("node15", "counters/port_rcv_data"));
        assertTrue(port(port("node15").get("peer").asString())
                        .at("/counters/port_xmit_constraint_errors")
                        .asLong()
                > 0);
        manager.awaitLog("num:259", 1);
        assertTrue(stage.run("muslin why node8").contains("not in the partition of P_Key 0x8022"));
    }

    @Test
    void itsLaneTablesSteerTrafficAndVerbsShowsTheLinksMtu() {
        new OpenSm(stage, "node1", "-Q", "max_op_vls 3", "qos_sl2vl 0,0,0,0,0,3,15,0,0,0,0,0,0,0,0,0").awaitSubnetUp();

        write("node16", "node3", "--sl 5");

        assertTrue(port("node3").at("/lanes/3/port_rcv_data").asLong() > WRITTEN_WORDS);
        assertTrue(stage.run("muslin on node3 smpquery -D portinfo 0").matches("(?s).*OperVLs:\\.+VL0-3.*"));
        stage.run("muslin on node16 ibportstate -D 0 1 mtu 3");
        assertTrue(stage.run("muslin on node16 ibv_devinfo").matches("(?s).*active_mtu:\\s+1024.*"));
    }

    @Test
    void publishedArbitrationTablesReachThePorts() throws IOException {
        new OpenSm(stage, "node1", "-Q", sample("qos-opensm.conf")).awaitSubnetUp();

        String tables = stage.run("muslin on node7 smpquery -D vlarb 0,1 3").replaceAll("[ |]+", " ");

        assertTrue(tables.contains("0x1 0x2 0x2 0x0") && tables.contains("0x80 0x40 0x40 0x0"), tables);
        assertTrue(stage.run("muslin on node7 smpquery -D portinfo 0").matches("(?s).*VLHighLimit:\\.+255.*"));
        write("node16", "node3", "--sl 2");
        assertTrue(port("node3").at("/lanes/2/port_rcv_data").asLong() > WRITTEN_WORDS);
    }

    @Test
    void itsMulticastTablesReachTheMembersAndNobodyElse() {
        give("partitions", "Default=0x7fff,ipoib: ALL=full;");
        new OpenSm(stage, "node1", "-P partitions").awaitSubnetUp();
        String mckey = "stdbuf -oL mckey -m 239.1.2.3 -C 50 -S 1000 -b ";
        long before = stage.sysfs("node8", "counters/port_rcv_packets");
        Running member = stage.start("muslin on node7 " + mckey + "node7");
        member.awaitOutput("joined");

        stage.run("muslin on node16 " + mckey + "node16 -s");

        assertTrue(member.succeed().contains("data transfers complete"), member.toString());
        assertEquals(50, stage.sysfs("node7", "counters/multicast_rcv_packets"));
        assertEquals(before, stage.sysfs("node8", "counters/port_rcv_packets"));
    }

    @Test
    void itsManagementKeyLocksOthersOut() {
        OpenSm manager = new OpenSm(
                        stage, "node1", "", "m_key 0x1234", "m_key_protection_level 2", "m_key_lease_period 0")
                .awaitSubnetUp();
        String query = "muslin on node2 smpquery -t 20 portinfo " + lid("node9");

        assertNotEquals(0, stage.start(query).status());

        manager.awaitLog("num:256", 1);
        assertTrue(stage.run(query + " -y 0x1234").matches("(?s).*MkeyViolations:\\.+[1-9].*"));
    }

    private static String sample(String name) throws IOException {
        assumeTrue(Files.isDirectory(SAMPLES), "needs " + SAMPLES);
        return Files.readString(SAMPLES.resolve(name));
    }

    private void give(String file, String content) {
        stage.run("cat >" + file + " <<'END'\n" + content + "\nEND");
    }

    private static String perftest(String options) {
        return "ib_write_bw -F -n 100 -p " + PORT + " " + options;
    }

    private void write(String from, String to, String options) {
        long before = stage.sysfs(to, "counters/port_rcv_data");
        stage.pair(to, perftest(options), PORT, from, perftest(options) + " " + to);
        assertTrue(stage.sysfs(to, "counters/port_rcv_data") - before > WRITTEN_WORDS);
    }

    private String sysfs(String host, String file) {
        return stage.run("muslin on " + host + " cat " + SYSFS + file).strip();
    }

    private int lid(String host) {
        return Integer.decode(sysfs(host, "lid"));
    }

    private String guid(String host) {
        return stage.run("muslin on " + host + " ibstat -p").strip();
    }

    private List<String> pkeys(String host) {
        return sysfs(host, "pkeys/{0..31}")
                .lines()
                .filter(key -> !key.equals("0x0000"))
                .toList();
    }

    private int activeLinks() {
        return new JsonMapper()
                .readTree(stage.run("muslin status --json"))
                .get("active_links")
                .asInt();
    }

    private JsonNode port(String place) {
        return new JsonMapper()
                .readTree(stage.run("muslin counters --json " + place))
                .at("/ports/0");
    }
}
