package muslin.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import muslin.fabric.Node;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologySpecTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "star:1|1|1|1",
                "Star: 254|1|254|254",
                "fat-tree|6|8|16",
                "fat-tree:radix=8,levels=1|1|8|8",
                "fat-tree:levels=3, radix=4|20|16|48",
                "fat-tree:radix=8,levels=3|80|128|384",
                "fat-tree:radix=4,levels=4|56|32|128"
            })
    void specGivesAnActiveFabricWithDistinctGuids(String spec, int switches, int adapters, int links) {
        Cluster cluster = new Bench(spec).cluster;
        assertEquals(new Census(switches, adapters, links, links, 0, 0, 0), Census.of(cluster));
        assertEquals(
                switches + adapters,
                cluster.nodes().stream().map(Node::guid).distinct().count());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|not a topology",
                "ring:4|ring:4",
                "star|number of hosts",
                "star:0|'0'",
                "star:255|254",
                "star:-1|-1",
                "star:99999999999|99999999999",
                "fat-tree:radix=5|even",
                "fat-tree:radix=|radix",
                "fat-tree:levels=0|levels",
                "fat-tree:k=4|k=4",
                "fat-tree:radix=4,|radix=N",
                "fat-tree:radix=4,radix=4|twice",
                "fat-tree:radix=254,levels=8|LIDs"
            })
    void refusalNamesTheFault(String spec, String hint) {
        String message = assertThrows(IllegalArgumentException.class, () -> TopologySpec.parse(spec))
                .getMessage();
        assertTrue(message.contains(hint), message);
    }
}
