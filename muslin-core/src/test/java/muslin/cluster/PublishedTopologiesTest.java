package muslin.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import muslin.cluster.files.NetFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real clusters' files. Their licences keep them outside the project, in a folder beside the checkout. */
class PublishedTopologiesTest {
    private static final Path FOLDER =
            Path.of(System.getProperty("muslin.checkout", ".."), "../shared/data/topologies");

    @ParameterizedTest
    @CsvSource({
        "sdr-manual-example.topo,2,4,7,0",
        "qdr-voltaire-x5.topo,11,89,159,0",
        "mixed-lab-looped-cables.topo,2,6,10,0",
        "edr-cs7500-directors.topo,174,1644,3443,0",
        "edr-bad-lids.topo,4,12,16,4",
        "hdr-switches-only-crlf.topo,60,2,807,0",
        "hdr-cs8500-ibdiagnet.topo,192,1182,4144,0",
        "ndr-dgx-leaf-spine.topo,40,582,1114,0",
        "qdr-qlogic-avakas.ports,25,281,569,0",
        "qdr-truescale-plafrim2.ports,7,96,155,0",
        "ibsim-clos7.net,8,16,23,0",
        "ibsim-4-ary-3-tree.net,80,128,384,0"
    })
    void fileComesUpWithItsCountsAndSafeRoutes(String name, int switches, int adapters, int links, int warnings)
            throws IOException {
        assumeTrue(Files.isDirectory(FOLDER));
        var warned = new ArrayList<String>();
        Topology topology = NetFile.parse(Path.of(name), Files.readString(FOLDER.resolve(name)), warned::add);
        assertEquals(warnings, warned.size(), warned::toString);
        Cluster cluster = new Bench(ClusterOptions.of(topology)).cluster;
        assertEquals(new Census(switches, adapters, links, links, 0, 0, 0), Census.of(cluster));
        assertFalse(new RouteCheck(cluster).loads.isEmpty());
    }
}
