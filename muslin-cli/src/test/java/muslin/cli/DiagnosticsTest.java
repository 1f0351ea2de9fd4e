package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muslin.cli.harness.Running;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The tools of infiniband-diags, run on node1. What they print is compared with the model, whoever manages it. */
abstract class DiagnosticsTest extends FabricTest {
    private static final int HOSTS = 16;
    private static final int SWITCHES = 20;
    private static final int NODES = HOSTS + SWITCHES;
    private static final int CABLED_PORTS = HOSTS + 4 * SWITCHES;

    private final Map<String, Integer> lids = new TreeMap<>();

    /** From "node:port" to the same at the cable's other end. */
    private final Map<String, String> peers = new TreeMap<>();

    abstract String managerNode();

    /** To be called once the fabric is Active. */
    void readModel() {
        for (JsonNode port : json("muslin counters --json").get("ports")) {
            String node = port.get("node").asString();
            lids.put(node, port.get("lid").asInt());
            peers.put(node + ":" + port.get("port").asInt(), port.get("peer").asString());
        }
        assertEquals(List.of(NODES, CABLED_PORTS), List.of(lids.size(), peers.size()));
    }

    /** Runs a script on node1, in which @name stands for a node's LID. Runs of dots and blanks come back as one blank. */
    String tool(String script) {
        String output = stage.run("muslin on node1 bash -eo pipefail <<'END'\n" + withLids(script) + "\nEND");
        return output.replaceAll("[ \t]*\\.{2,}|[ \t]+", " ");
    }

    private String withLids(String text) {
        return Pattern.compile("@(\\w+)")
                .matcher(text.replace("@manager", "@" + managerNode()))
                .replaceAll(name -> String.valueOf(lids.get(name.group(1))));
    }

    static List<String> all(String text, String pattern, String replacement) {
        Pattern compiled = Pattern.compile(pattern);
        return compiled.matcher(text)
                .results()
                .map(found -> compiled.matcher(found.group()).replaceFirst(replacement))
                .toList();
    }

    private static List<String> sorted(Stream<String> lines) {
        return lines.sorted().toList();
    }

    private static String nodeOf(String place) {
        return place.substring(0, place.indexOf(':'));
    }

    private List<String> nodes(String prefix) {
        return sorted(lids.keySet().stream().filter(name -> name.startsWith(prefix)));
    }

    private List<String> cables() {
        return sorted(peers.entrySet().stream().map(cable -> cable.getKey() + " " + cable.getValue()));
    }

    private long counter(String place, String name) {
        return json("muslin counters " + place + " --json")
                .at("/ports/0/counters/" + name)
                .asLong();
    }

    /** Each line has a command, and a pattern for its output. */
    @TestFactory
    Stream<DynamicTest> toolsPrintWhatTheModelHas() {
        return """
        ibstat; Active.*LinkUp.*Rate: 200.*Base lid: @node1\\n.*SM lid: @manager\\n
        ibstatus; 4: ACTIVE.*5: LinkUp.*200 Gb/sec .4X HDR
        ibv_devinfo; PORT_ACTIVE.*sm_lid: @manager\\n port_lid: @node1\\n
        ibaddr -L @node16; LID start @node16 end @node16\\n
        sminfo; sm lid @manager sm guid .* SMINFO_MASTER
        smpdump @node16 0x10; ^6e6f 6465 3136 206d
        smpquery nodeinfo @switch20; NodeType: Switch.*NumPorts: 4
        smpquery -D nodedesc 0,1,2; node2 muslin0
        smpquery portinfo @node16 1; Lid: @node16\\nSMLid: @manager\\n.*LinkState: Active
        smpquery portinfoextended @node16 1; FECModeActive: 0
        smpquery switchinfo @switch3; LinearFdbTop: 36
        smpquery pkeytable @node16; 0: 0xffff 0x0000
        smpquery sl2vltable @switch1 2; in 4, out 2: . 0. 1. 2. 3. 4. 5. 6. 7. 0
        smpquery vlarbitration @node16 1; LowCap 16 HighCap 16.*0x40
        smpquery guidinfo @node16; 0: 0x024d550000000101 0x0{16}
        ibportstate @switch1 1 query; LinkState: Active.*LinkWidthActive: 4X
        perfquery -c @node16 1; PortSamplesControl: Lid @node16 port 1
        perfquery -E @switch1 1; PortDLIDMappingErrors: 0
        perfquery -D @switch1 1; PortInactiveDiscards: 0
        ibqueryerrors; 36 nodes checked, 0 bad.* 96 ports checked, 0 ports
        ibrouters | wc -l; ^0
        ibidsverify -R | wc -l; ^0
        saquery -c; Class version 2
        saquery -s; IsSM ports\\nPortInfoRecord dump:\\n EndPortLid @manager\\n[^I]*IsSMdisabled ports\\n$
        saquery -l switch7; ^@switch7\\n
        saquery -O @node9; ^node9 muslin0
        saquery -U $(saquery -G switch7); ^switch7
        saquery PIR @switch2/3; EndPortLid @switch2\\n PortNum 3.*LinkState: Active
        saquery SWIR @switch2; LID @switch2\\n.*LinearFDBTop 0x24
        saquery SMIR; LID @manager\\n.*SMState 3
        saquery --smkey 1 PKTR @node3; LID @node3\\n.*0xffff 0x0000
        saquery GIR @node16/0; GUID 0 0x024d550000000101
        saquery SL2VL @switch2/1/3; InPort 1\\n OutPort 3
        saquery VLAR @switch2/3/1; Port 3\\n Block 1
        saquery --src-to-dst @node2:@node16; dlid @node16\\n slid @node2\\n.*pkey 0xFFFF.*mtu 0x85\\n rate 0x91
        saquery --src-to-dst @node2:@node16 --mtu 0x44; mtu 0x83
        saquery --sgid-to-dgid fe80::24d:5500:0:11-fe80::24d:5500:0:101; dlid @node16\\n slid @node1\\n
        saquery -S | wc -l; ^0
        saquery -I | wc -l; ^0
        """.lines()
                .map(line -> line.split("; ", 2))
                .map(parts -> DynamicTest.dynamicTest(parts[0], () -> expect(parts[0], parts[1])));
    }

    private void expect(String command, String expected) {
        String output = tool(command);
        assertTrue(
                Pattern.compile(withLids(expected), Pattern.DOTALL)
                        .matcher(output)
                        .find(),
                output);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"ibhosts, node", "ibswitches, switch", "ibnodes, ''", "ibnetdiscover -l, ''", "saquery -D, node"})
    void listsTheNodes(String command, String prefix) {
        assertEquals(nodes(prefix), sorted(all(tool(command), "\"((?:node|switch)\\d+)", "$1").stream()));
    }

    @Test
    void threeToolsFindTheCables() {
        String linkinfo =
                " ?(\\w+)[^\"]*\" \\d+ (\\d+)\\[ \\] ==\\( 4X 53.125 Gbps Active/ LinkUp\\)==> \\w+ \\d+ (\\d+)\\[ \\] \"(\\w+)";
        assertEquals(cables(), sorted(all(tool("iblinkinfo -l"), "\"" + linkinfo, "$1:$2 $4:$3").stream()));
        String discovered = "\\d+ (\\d+) 0x\\w+ 4x HDR - \\w+ \\d+ (\\d+) 0x\\w+ \\( '(\\w+)[^']*' - '(\\w+)";
        assertEquals(cables(), sorted(all(tool("ibnetdiscover -p"), discovered, "$3:$1 $4:$2").stream()));
        Stream<String> byLid = cables().stream().map(cable -> withLids("@" + cable.replace(" ", " @")));
        String link = "FromLID (\\d+)\n FromPort (\\d+)\n ToPort (\\d+)\n ToLID (\\d+)";
        assertEquals(sorted(byLid), sorted(all(tool("saquery -x"), link, "$1:$2 $4:$3").stream()));
    }

    @ParameterizedTest(name = "saquery {0}")
    @CsvSource({"NR, 36", "PIR, 116", "PKTR, 116", "PR, 1296", "LFTR, 20", "GIR, 36", "SWIR, 20", "SMIR, 1"})
    void theSaGivesWholeTables(String table, int records) {
        long before = stage.sysfs("node1", "counters/port_rcv_packets");
        assertEquals(
                records,
                all(tool("saquery --smkey 1 " + table), "Record dump", "").size());
        assertTrue(stage.sysfs("node1", "counters/port_rcv_packets") - before > records * 24 / 200);
    }

    /** The output port for each LID, by switch. */
    private Map<String, Map<Integer, Integer>> routes(String command) {
        var tables = new TreeMap<String, Map<Integer, Integer>>();
        for (String table : tool(command).split("(?=Unicast lids)", -1)) {
            var ports = new TreeMap<Integer, Integer>();
            Pattern.compile("\n(0x\\w{4}) (\\d{3})")
                    .matcher(table)
                    .results()
                    .forEach(entry -> ports.put(Integer.decode(entry.group(1)), Integer.parseInt(entry.group(2))));
            tables.put(all(table, "\\((switch\\d+)\\):", "$1").getFirst(), ports);
        }
        return tables;
    }

    /** The places that a packet leaves by, if the tables lead it over the model's cables. */
    private List<String> follow(Map<String, Map<Integer, Integer>> tables, String host, String target) {
        var places = new ArrayList<>(List.of(host + ":1"));
        for (String at = nodeOf(peers.get(places.getLast()));
                !at.equals(target);
                at = nodeOf(peers.get(places.getLast()))) {
            places.add(at + ":" + tables.get(at).get(lids.get(target)));
            assertTrue(places.size() <= SWITCHES, places.toString());
        }
        return places;
    }

    @Test
    void theDumpedTablesLeadEverywhereAndAreWhatTheOtherToolsSee() {
        Map<String, Map<Integer, Integer>> tables = routes("dump_fts");
        nodes("node").forEach(host -> lids.keySet().forEach(target -> follow(tables, host, target)));
        assertEquals(tables, routes("dump_lfts"));
        assertEquals(Map.of("switch9", tables.get("switch9")), routes("ibroute @switch9"));
        String record = tool("saquery LFTR @switch9/0");
        tables.get("switch9")
                .forEach((lid, port) -> assertTrue(record.contains("\n " + lid + " " + port + "\n"), record));
        assertEquals(
                follow(tables, "node2", "node16"),
                all(tool("ibtracert @node2 @node16"), "\"(\\w+)[^\"]*\"\n\\[(\\d+)\\]", "$1:$2"));

        List<String> using = nodes("node").stream()
                .filter(host -> tables.get("switch1").get(lids.get(host)) == 3)
                .toList();
        String found = tool("ibfindnodesusing -R $(saquery -G switch1) 3")
                .lines()
                .toList()
                .get(1);
        assertEquals(using, sorted(all(found, "node\\d+", "$0").stream()));
    }

    @Test
    void aCachedTopologyCanBeEditedAndTheRoutesOverItAreBalanced() {
        tool(
                "ibnetdiscover --cache cache; ibcacheedit --caguid 0x024d550000000020:0x77 cache edited; dump_lfts > lfts");
        assertTrue(tool("ibnetdiscover --load-cache edited -H").contains("0x0000000000000077 ports 1"));
        String balance = tool("check_lft_balance -v -l lfts -i cache");
        assertEquals(nodes("switch"), sorted(all(balance, "Switch Port Usage: \\W*(switch\\d+)", "$1").stream()));
    }

    @Test
    void perfqueryShowsAndResetsTheCountersThatTrafficMoved() {
        String edge = peers.get("node15:1");
        String place = "@" + edge.replace(':', ' ');
        tool("perfquery -R " + place + "; perfquery -x -R " + place);
        String writes = "ib_write_bw -F -n 100 -S 3";
        stage.pair("node14", writes, PORT, "node15", writes + " node14");
        long words = counter(edge, "port_rcv_data");
        assertEquals(100 * 65536 / 4.0, (double) words, 30_000);
        for (String option : List.of("", "-x ")) {
            assertTrue(tool("perfquery " + option + place).contains("PortRcvData: " + words + "\n"));
        }
        assertTrue(tool("perfquery -X @node15 1").matches("(?s).*XmtDataSL3: 16\\d{5}\n.*"));
        // Its own discovery and queries cross the port too.
        List<String> all = all(tool("ibqueryerrors --counters"), "PortRcvData == (\\d+)", "$1");
        long after = counter(edge, "port_rcv_data");
        assertTrue(all.stream().map(Long::parseLong).anyMatch(seen -> seen >= words && seen <= after), all.toString());
        tool("perfquery -R " + place);
        assertEquals(0, counter(edge, "port_rcv_data"));
    }

    @Test
    void ibpingAndIbsysstatReachTheirServers() {
        List<Running> servers =
                List.of(stage.start("muslin on node16 ibping -S"), stage.start("muslin on node16 ibsysstat -S"));
        Running.await(
                () -> stage.start(
                                        withLids(
                                                "muslin on node1 sh -c 'ibping -f -c 1 @node16 | grep 1.received && ibsysstat @node16 ping'"))
                                .status()
                        == 0,
                servers::toString);
        long before = stage.sysfs("node16", "counters/port_rcv_packets");
        String pings = tool("ibping -f -c 500 @node16");
        assertTrue(pings.contains("--- node16") && pings.contains("500 received, 0% packet loss"), pings);
        assertTrue(stage.sysfs("node16", "counters/port_rcv_packets") - before >= 500);
        assertTrue(tool("ibsysstat @node16 host").startsWith("node16"));
        assertTrue(tool("ibsysstat @node16 cpu").startsWith("cpu 0: model"));
        servers.forEach(Running::kill);
    }

    @Test
    void vendstatIsToldThatTheHardwareIsNotItsVendors() {
        Running query = stage.start(withLids("muslin on node1 vendstat -e -N @switch1"));
        assertNotEquals(0, query.status());
        assertTrue(query.errors().contains("error status 0xc"), query.toString());
    }

    @Test
    void rdmaCmFindsPathsAndJoinsGroupsWhichTheToolsThenShow() {
        Running server = stage.start("muslin on node3 rping -s -V -C 10");
        long before = wireBytes("node16");
        stage.run(
                "for try in {1..50}; do sleep 0.1; muslin on node16 rping -c -a node3 -V -C 10 -S 64 && exit; done; false");
        server.succeed();
        assertTrue(wireBytes("node16") - before > 10 * 2 * 64);

        String mckey = "stdbuf -oL mckey -m 239.1.2.3 -C 20 -S 1000 -b ";
        Running member = stage.start("muslin on node7 " + mckey + "node7");
        member.awaitOutput("joined");
        String mlid = all(tool("saquery MCMR --mgid ff12:4001:ffff::f01:203"), "mlid (0x\\w+)", "$1")
                .getFirst();
        assertTrue(tool("saquery -g").toLowerCase(Locale.ROOT).contains("mlid " + mlid.toLowerCase(Locale.ROOT)));
        assertEquals(List.of("node7"), all(tool("saquery --smkey 1 -m " + mlid), "node\\d+", "$0"));
        Running other = stage.start("muslin on node9 " + mckey + "node9");
        other.awaitOutput("joined");
        String entry = mlid.toLowerCase(Locale.ROOT) + " x";
        Running.await(
                () -> tool("ibroute -M @" + nodeOf(peers.get("node7:1"))).contains(entry), () -> "a multicast route");
        assertTrue(tool("dump_mfts").contains(entry));
        assertTrue(tool("saquery MFTR @" + nodeOf(peers.get("node7:1"))).contains("MFT Record dump"));
        stage.run("muslin on node16 " + mckey + "node16 -s");
        assertTrue(member.succeed().contains("data transfers complete"), member.toString());
        other.succeed();
    }

    /** A hundred servers hold their agents while a hundred more programs fetch a table. */
    @Test
    void aHundredClientsRunAtOnce() {
        int others = json("muslin status --json").get("processes").asInt();
        Running held = stage.start(
                "for n in {1..100}; do muslin on node$((n % 16 + 1)) ibping -S --oui $n & done; until [ -e release ]; do sleep 0.1; done; kill $(jobs -p)");
        Running.await(() -> json("muslin status --json").get("processes").asInt() >= others + 100, held::toString);
        String counts = stage.run(
                "for n in {1..100}; do muslin on node$((n % 16 + 1)) saquery -t 30000 | grep -c dump & done; wait; touch release");
        assertEquals((NODES + "\n").repeat(100), counts);
        held.succeed();
    }
}
