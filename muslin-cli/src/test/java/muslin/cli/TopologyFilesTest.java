package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import muslin.cluster.Topology;
import muslin.cluster.files.NetFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** Fabrics made from files, as stock tools see them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TopologyFilesTest {
    private static final Path PUBLISHED = Stage.CHECKOUT.resolve("../shared/data/topologies");
    private static final String LAB = """
        vendid=0x2c9
        devid=0xd2f0
        switchguid=0xa01(a01)
        Switch 8 "S-0000000000000a01" # "$(touch x) \\ <b>&lt; "é"" base port 0 lid 70 lmc 0
        [2] "H-0000000000000b00"[1](b07) # "alpha HCA-1" lid 40 2xHDR
        [5] "H-0000000000000c00"[2](c02) # "beta HCA-1" lid 41 1xDDR
        [8] "R-0000000000000d00"[1](d01) # "gate" lid 9 4xEDR

        caguid=0xb00
        Ca 1 "H-0000000000000b00" # "alpha HCA-1"
        [1](b07) "S-0000000000000a01"[2] # lid 40 lmc 0 "" lid 70 2xHDR

        caguid=0xc00
        Ca 2 "H-0000000000000c00" # "beta HCA-1"
        [2](c02) "S-0000000000000a01"[5] # lid 41 lmc 0 "" lid 70 1xDDR

        rtguid=0xd00
        Rt 1 "R-0000000000000d00" # "gate"
        [1](d01) "S-0000000000000a01"[8] # lid 9 lmc 0 "" lid 70 4xEDR
        """;

    private final Stage stage = new Stage();

    @TempDir
    static Path files;

    TopologyFilesTest() throws IOException {}

    @AfterAll
    void close() {
        stage.close();
    }

    /** Where the stage's user can read it. */
    private static Path save(String name, String text) throws IOException {
        Files.setPosixFilePermissions(files, PosixFilePermissions.fromString("rwxr-xr-x"));
        return Files.writeString(files.resolve(name), text);
    }

    /** Each node and cable, with all that a file says of it, and the LIDs of those ports that have one in the first file. */
    private static Set<String> facts(Topology topology, Topology first) {
        Set<Long> withLids = first.nodes().stream()
                .flatMap(node -> node.addresses().stream())
                .filter(address -> address.lid() != 0)
                .map(Topology.Address::guid)
                .collect(Collectors.toSet());
        var facts = new TreeSet<String>();
        for (Topology.NodePlan node : topology.nodes()) {
            facts.add(node.kind() + " " + node.identity() + " " + node.ports() + " " + node.description());
        }
        for (Topology.Cable cable : topology.cables()) {
            var ends = new TreeSet<String>();
            for (Topology.End end : List.of(cable.one(), cable.other())) {
                Topology.Address address = topology.nodes().get(end.node()).address(end.port());
                ends.add(end.port() + " " + (withLids.contains(address.guid()) ? address : address.guid()));
            }
            facts.add(ends + " " + cable.rateOrDefault());
        }
        return facts;
    }

    private static Topology read(String text) {
        return NetFile.parse(Path.of("net"), text, _ -> {});
    }

    private void assertDiscoveredAlike(String text, String options) throws IOException {
        Topology given = read(text);
        Set<String> expected = facts(given, given);
        Set<String> found = facts(
                read(stage.run("muslin run -t " + save("net", "\uFEFF" + text) + " -- ibnetdiscover " + options)),
                given);
        assertEquals(
                List.of(),
                expected.stream().filter(fact -> !found.contains(fact)).limit(5).toList(),
                () -> found.stream()
                        .filter(fact -> !expected.contains(fact))
                        .limit(5)
                        .toList()
                        .toString());
        assertEquals(expected.size(), found.size());
    }

    @ParameterizedTest
    @CsvSource({
        "sdr-manual-example.topo,-g",
        "qdr-voltaire-x5.topo,-g",
        "mixed-lab-looped-cables.topo,-f",
        "edr-cs7500-directors.topo,-g",
        "edr-bad-lids.topo,''",
        "hdr-switches-only-crlf.topo,''",
        "hdr-cs8500-ibdiagnet.topo,''",
        "ndr-dgx-leaf-spine.topo,''",
        "qdr-qlogic-avakas.ports,-p",
        "qdr-truescale-plafrim2.ports,''",
        "ibsim-clos7.net,''",
        "ibsim-4-ary-3-tree.net,''"
    })
    void ibnetdiscoverGivesAPublishedFileBack(String name, String options) throws IOException {
        assumeTrue(Files.isDirectory(PUBLISHED));
        assertDiscoveredAlike(Files.readString(PUBLISHED.resolve(name)), options);
    }

    @Test
    void ibnetdiscoverGivesRoutersSplitPortsAndFdr10Back() throws IOException {
        assertDiscoveredAlike(LAB.replace("é", "e").replace("1xDDR", "4xFDR10"), "");
    }

    @Test
    void treeOf27648HostsComesUpAndALargerOneIsRefused() {
        String output = stage.run(
                "muslin run -t fat-tree:radix=48,levels=3 --on node27648 -- sh -c 'muslin status --json; smpquery nodedesc 1'");
        assertTrue(output.contains("\"active_links\":82944") && output.contains(".node1 muslin0"), output);

        Running refused = stage.start("muslin up -t fat-tree:radix=58,levels=3");
        assertEquals(2, refused.status());
        assertTrue(refused.errors().contains("only 49151 LIDs"), refused.errors());
    }

    @Test
    void hostsAnswerToTheFilesNames() throws IOException {
        assertEquals(
                "node2\nnode1\nnode1\nnode1\nnode2\nnode2\nrefused\n",
                stage.run(
                        "SIM_HOST=H-0000000000000c00 muslin run -t " + save("lab", LAB)
                                + " -- sh -c 'hostname; for name in alpha \"Alpha hca-1\" 0xb07 H-0000000000000C00 0000:0000:0000:0c00 gate; do muslin on \"$name\" hostname || echo refused; done'"));
    }

    @Test
    void opensmKeepsTheFilesLids() throws IOException {
        assertEquals(
                "0x28\n2: INIT\n0x28\n4: ACTIVE\n",
                stage.run(
                        "OSM_CACHE_DIR=. OSM_TMP_DIR=. muslin run --sm none -t " + save("lab", LAB)
                                + " -- sh -c 'port=/sys/class/infiniband/muslin0/ports/1; cat $port/lid $port/state; opensm -o -f log >&2; cat $port/lid $port/state'"));
    }

    @Test
    void adaptersWithoutASwitchCarryTraffic() throws IOException {
        Path pair = save("pair", "adapters: [a, b]\nlinks: [{from: a, to: b}]\n");
        String output = stage.run("muslin run -t " + pair
                + " -- sh -c 'rping -s -C 5 -V & until muslin on b rping -c -a node1 -C 5 -V; do sleep 0.1; done; wait;"
                + " cat /sys/class/infiniband/muslin0/ports/1/counters/port_rcv_packets'");
        assertTrue(Long.parseLong(output.lines().toList().getLast()) > 4 * 5, output);
    }

    @Test
    void warningsAndRefusalsGoToStandardErrorWithTheLine() throws IOException {
        Running warned =
                stage.start("muslin topology --json " + save("warned", LAB.replace("lid 41 lmc", "lid 70000 lmc")));
        assertEquals(3, new JsonMapper().readTree(warned.succeed()).get("links").asInt());
        assertTrue(warned.errors().contains("warned:15: warning: '70000' is not a LID"), warned.errors());

        Running refused = stage.start("muslin up -t " + save("cut", LAB.substring(0, LAB.indexOf("rtguid"))));
        assertEquals(2, refused.status());
        assertTrue(refused.errors().contains("cut:7: no node is called"), refused.errors());
    }

    @Test
    void exportsAreReadByGraphvizAndIbsim() throws IOException {
        String drawing =
                stage.run("set -o pipefail; muslin topology --export graphviz " + save("lab", LAB) + " | dot -Tsvg");
        assertTrue(drawing.contains("$(touch x) \\ &lt;b&gt;&amp;lt; &quot;é&quot;"), drawing);
        assertEquals(3, drawing.split("class=\"edge\"", -1).length - 1);

        String dump = stage.run(
                "muslin topology torus:3x3 --export ibnetdiscover >torus && printf 'Dump\\nQuit\\n' | IBSIM_SOCKNAME=test$$ ibsim -s torus");
        assertEquals(
                2 * (9 + 18),
                dump.lines()
                        .filter(line -> line.contains("LinkUp") && line.contains("Init"))
                        .count(),
                dump);
    }
}
