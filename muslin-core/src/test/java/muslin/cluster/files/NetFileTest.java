package muslin.cluster.files;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muslin.cluster.Cluster;
import muslin.cluster.ClusterOptions;
import muslin.cluster.Places;
import muslin.cluster.Topology;
import muslin.engine.Engine;
import muslin.fabric.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetFileTest {
    /** As {@code ibnetdiscover -g} prints a chassis, with a router and an adapter whose second port is in use. */
    private static final String GROUPED = """
        #
        # Topology file: generated on a Monday
        #

        Chassis 1 (guid 0xa00)

        # Line Nodes
        vendid=0x8f1
        devid=0x5a30
        sysimgguid=0xa00\t\t# Chassis 1
        switchguid=0xa01(a02)\t# ISR9288 Line 1 Chip 1
        Switch\t24 "S-0000000000000a01"\t\t# "big "w=9" # lid 5" enhanced port 0 lid 7 lmc 0
        [13][ext 6]\t"H-0000000000000b00"[2](b07) \t\t# "alpha HCA-1" lid 4 2xHDR s=4 w=16 v=4
        [14][ext 5]\t"R-0000000000000c00"[1](c01) \t\t# "gate" lid 9 4xFDR10

        Non-Chassis Nodes

        vendid=0x2c9
        devid=0x1021
        sysimgguid=0xb03
        caguid=0xb00
        Ca\t2 "H-0000000000000b00"\t\t# "alpha HCA-1"
        [2](b07) \t"S-0000000000000a01"[13][ext 6]\t\t# lid 4 lmc 1 "big "w=9" # lid 5" lid 7 2xHDR

        vendid=0x2c9
        devid=0xc839
        rtguid=0xc00
        Rt\t8 "R-0000000000000c00"\t\t# "gate"
        [1](c01) \t"S-0000000000000a01"[14][ext 5]\t\t# lid 9 lmc 0 "big "w=9" # lid 5" lid 7 4xFDR10
        """;

    private static final String PORTS = """
        DR path slid 0; dlid 0; 0 -> new Channel Adapter {0000000000000b02} portnum 1 lid 0-0 ""
        SW     7  3 0x0000000000000a01 4x SDR                                    'it's (a) - switch'
        SW     7  1 0x0000000000000a01 4x XDR - CA     4  2 0x0000000000000b02 ( 'it's (a) - switch' - 'alpha' )
        CA     4  2 0x0000000000000b02 4x XDR - SW     7  1 0x0000000000000a01 ( 'alpha' - 'it's (a) - switch' )
        """;

    private final List<String> warnings = new ArrayList<>();

    private Topology read(String text) {
        return NetFile.parse(Path.of("net"), text, warnings::add);
    }

    private static Cluster start(Topology topology) {
        return new Cluster(new Engine(), ClusterOptions.of(topology), 0);
    }

    private static List<String> rates(Topology topology) {
        return topology.cables().stream()
                .map(cable -> String.valueOf(cable.rate()))
                .toList();
    }

    private static List<Integer> lids(Cluster cluster) {
        return cluster.nodes().stream()
                .flatMap(node -> node.endPorts().stream())
                .map(port -> port.address().lid())
                .filter(lid -> lid != 0)
                .toList();
    }

    @Test
    void everythingThatDiscoveryPrintsIsKept() {
        Topology topology = read(GROUPED);
        assertEquals(
                new Topology.NodePlan(
                        Topology.Kind.ADAPTER,
                        1,
                        "H-0000000000000b00",
                        "alpha HCA-1",
                        new Topology.Identity(0xB00, 0xB03, 0x2C9, 0x1021),
                        2,
                        List.of(new Topology.Address(0xB01, 0, 0), new Topology.Address(0xB07, 4, 1))),
                topology.nodes().getFirst());
        assertEquals(
                new Topology.NodePlan(
                        Topology.Kind.SWITCH,
                        0,
                        "S-0000000000000a01",
                        "big \"w=9\" # lid 5",
                        new Topology.Identity(0xA01, 0xA00, 0x8F1, 0x5A30),
                        24,
                        List.of(new Topology.Address(0xA02, 7, 0))),
                topology.nodes().getLast());
        assertEquals(List.of("2xHDR", "4xFDR10"), rates(topology));
        assertEquals(List.of(), warnings);

        Cluster cluster = start(topology);
        var places = new Places(cluster);
        assertTrue(places.node("gate").isRouter());
        assertEquals(
                "switch1:13",
                requireNonNull(places.links("alpha").getFirst().peer()).name());
        assertEquals(List.of(4, 9, 7), lids(cluster));
        assertEquals(
                List.of(4, 9, 7),
                lids(new Cluster(new Engine(), ClusterOptions.of(topology).unmanaged(), 0)));
    }

    @Test
    void portListGivesANodeForEachGuid() {
        Topology topology = read(PORTS);
        assertEquals(
                List.of("alpha", "it's (a) - switch"),
                topology.nodes().stream().map(Topology.NodePlan::description).toList());
        assertEquals(
                List.of(2, 3),
                topology.nodes().stream().map(Topology.NodePlan::ports).toList());
        assertEquals(
                new Topology.Address(0xB02, 4, 0), topology.nodes().getFirst().address(2));
        assertEquals(List.of("4xXDR"), rates(topology));
    }

    @Test
    void textAsPeopleSaveItReadsAlike() {
        for (String clean : List.of(GROUPED, PORTS)) {
            for (String saved : List.of(
                    clean.replace("\n", "\r\n"),
                    clean.replace("\t", "   "),
                    clean.replace("\t", "\u00A0"),
                    clean.replace("\n", " \n\n  "),
                    clean.strip(),
                    "[root@switch ~]# ibnetdiscover\nibwarn: [77] _do_madrpc: failed\n" + clean + "Ca-1:~ $ ")) {
                assertEquals(read(clean), read(saved));
            }
        }
        assertEquals(List.of(), warnings);
    }

    @Test
    void fileCutOffAnywhereIsRefused() {
        // Cut to 4xFDR, the last speed is still one, and the other end's prevails.
        for (int length = 0; length < GROUPED.lastIndexOf("FDR10") + 3; length++) {
            String start = GROUPED.substring(0, length);
            // Before its first port, a switch is a whole topology.
            if (!start.contains("Switch\t24 \"S-0000000000000a01\"") || start.contains("[13]")) {
                assertThrows(IllegalArgumentException.class, () -> read(start), start);
            }
        }
        for (int length = PORTS.indexOf("SW     7  1") + 8; length < PORTS.length() - 1; length++) {
            String start = PORTS.substring(0, length);
            assertThrows(IllegalArgumentException.class, () -> read(start), start);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "[14][ext 5]\t\"R|[13]\t\"R|net:14: port 13 of \"S-0000000000000a01\" is cabled twice: line 13",
                "\"[14][ext 5]|\"[13]|net:14: port 1 of \"R-0000000000000c00\" is cabled twice: line 29",
                "0c00\"[1]|0c99\"[1]|net:14: no node is called \"R-0000000000000c99\"",
                "0c00\"[1]|0c00\"[9]|net:14: \"R-0000000000000c00\" has no port 9",
                "0c00\"[1]|0c00\"[2]|net:14: port 2 of \"R-0000000000000c00\", defined at line 28, has no cable back",
                "0c00\"[1]|0c00\"[x]|net:14: this line is cut off or malformed",
                "8 \"R-0000000000000c00|8 \"H-0000000000000b00|net:28: \"H-0000000000000b00\" is already defined at line 22",
                "Rt\t8|Rt\t255|net:28: the number of ports must be",
                "Rt\t8|Tr\t8|net:28: 'Tr' is not a kind of node",
                "devid=0xc839|devid=many|net:26: devid must be"
            })
    void contradictionIsRefusedWithItsLine(String from, String to, String message) {
        String refusal =
                String.valueOf(assertThrows(IllegalArgumentException.class, () -> read(GROUPED.replace(from, to)))
                        .getMessage());
        assertTrue(refusal.startsWith(message), refusal);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "lid 9 lmc|lid  lmc|29|'' is not a LID",
                "lid 9 lmc|lid -9 lmc|29|'-9' is not a LID",
                "lid 9 lmc|lid 49152 lmc|29|'49152' is not a LID",
                "lid 9 lmc|lid 5 lmc|29|LID 5 is another port's",
                "lid 9 lmc 0|lid 9 lmc 2|29|LID 9 does not go with LMC 2",
                "lid 9 lmc 0|lid 9 lmc 8|29|'8' is not an LMC",
                "rtguid=0xc00|rtguid=0xb00|27|GUID 0x0000000000000b00 is already given at line 21",
                "rtguid=0xc00|rtguid=0x0|27|'0x0' is not a GUID",
                "[1](c01) \t\"S|[1](zz) \"S|29|'zz' is not a GUID",
                "[1](c01) \t\"S|[1](b07) \"S|29|GUID 0x0000000000000b07",
                "2xHDR|2x???|13|'2x???' is not a width"
            })
    void invalidValueGetsAWarningAndAFreshOne(String from, String to, int line, String message) {
        Cluster cluster = start(read(GROUPED.replace(from, to)));
        assertEquals(1, warnings.size(), warnings::toString);
        assertTrue(warnings.getFirst().startsWith("net:" + line + ": warning: " + message), warnings::toString);
        assertEquals(3, Set.copyOf(lids(cluster)).size());
        assertEquals(
                3,
                cluster.nodes().stream()
                        .map(Node::guid)
                        .filter(guid -> guid != 0)
                        .distinct()
                        .count());
        assertEquals(
                11,
                cluster.nodes().stream()
                        .flatMap(node -> node.endPorts().stream())
                        .map(port -> port.address().guid())
                        .distinct()
                        .count());
    }

    @Test
    void ibsimModulesAreJoinedByTheirAliases(@TempDir Path directory) throws IOException {
        Files.writeString(directory.resolve("rack"), """
            Switch 4 "top" # rack switch base port 0
            [1] "server" w=1
            @[4] "uplink"

            Hca 1 "server"
            [1] "top"[1]
            """);
        Topology topology = NetFile.parse(directory.resolve("net"), """
            speed=3
            module="a"
            include "rack"
            module="b"
            hcaguids+0x10
            include "rack"
            module=""
            Switch 2 "core"
            [1] "a@uplink" s=4 e=6
            [2] "b@uplink"
            do Dump
            """, warnings::add);
        assertEquals(
                List.of("1xDDR", "1xDDR", "4xDDR", "4xDDR"),
                rates(topology).stream().sorted().toList());
        assertEquals(
                List.of(0x10_0000L, 0x10_0010L, 0x20_0000L, 0x20_0001L, 0x20_0002L),
                topology.nodes().stream().map(node -> node.identity().guid()).toList());
        var places = new Places(start(topology));
        assertEquals("rack switch", places.node("b#top").description());
        assertEquals(
                "switch3:2",
                requireNonNull(places.ports("b@uplink").getFirst().peer()).name());
        assertEquals(2, places.host("b#server").number());
        assertEquals(
                List.of(directory.resolve("net")
                        + ":11: warning: a net file's commands are not run: give them to 'muslin console'"),
                warnings);
    }

    @ParameterizedTest
    @CsvSource({
        "w=12,12xHDR",
        "w=18 s=7,4xQDR",
        "s=4 e=7,4xHDR",
        "e=8 w=16,2xNDR",
        "s=1,4xSDR",
        "4xDDR,4xDDR",
        "# no rate,null"
    })
    void ibsimOptionsGiveTheRate(String options, String rate) {
        assertEquals(List.of(rate), rates(read("Hca 1 \"a\"\n[1] \"b\"[1] " + options + "\nHca 1 \"b\"\n[1] \"a\"\n")));
    }

    @Test
    void fileThatIncludesItselfIsRefused(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("net"), "\ninclude \"net\"\n");
        String refusal = assertThrows(
                        IllegalArgumentException.class,
                        () -> NetFile.parse(file, Files.readString(file), warnings::add))
                .getMessage();
        assertEquals(file + ":2: includes are nested more than 16 deep: does a file include itself?", refusal);
    }

    @Test
    void idThatLooksLikeOneOfOurNamesKeepsItsMeaning() {
        var places = new Places(
                start(
                        read(
                                "Switch 1 \"Switch0\"\nSwitch 1 \"Switch1\"\nHca 1 \"node2\"\nHca 1 \"a\"\nHca 1 \"A\"\nHca 1 \"node77\"\n")));
        assertEquals(
                List.of("switch2", "switch1", "node2", "node1", "node3", "node4"),
                Stream.of("Switch0", "Switch1", "node2", "a", "A", "node77")
                        .map(id -> places.node(id).name())
                        .toList());
    }

    @Test
    void moreNodesThanLidsAreRefusedAtTheFirstTooMany() {
        String text = IntStream.range(0, 60_000)
                .mapToObj(i -> "Hca 1 \"h" + i + "\"\n")
                .collect(Collectors.joining());
        assertEquals(
                "net:49152: this topology needs at least 49152 LIDs, and a subnet has only 49151 LIDs",
                assertThrows(IllegalArgumentException.class, () -> read(text)).getMessage());
    }

    @Test
    void exportReadsBackAsItself() {
        Topology topology = read(GROUPED);
        Topology again = read(NetText.of(topology));
        assertEquals(topology.nodes(), again.nodes());
        assertEquals(Set.copyOf(topology.cables()), Set.copyOf(again.cables()));
    }
}
