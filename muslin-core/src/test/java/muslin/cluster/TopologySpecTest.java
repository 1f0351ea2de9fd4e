package muslin.cluster;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.Stream;
import muslin.fabric.Node;
import org.junit.jupiter.api.Test;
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
                "fat-tree:radix=4,levels=4|56|32|128",
                "fat-tree:radix=8,oversubscription=3:1|10|48|64",
                "fat-tree:radix=6,levels=3,oversubscription=2|36|72|144",
                "fat-tree:radix=8,hosts=13|6|13|29",
                "rail|12|32|512",
                "rail:hosts=12,rails=4,radix=8|32|12|144",
                "dragonfly|36|72|162",
                "dragonfly:switches=2,global=2,groups=3,hosts-per-switch=1|6|6|15",
                "torus:4x3x2,hosts-per-switch=2|24|48|120"
            })
    void specGivesAnActiveFabricWithDistinctGuids(String spec, int switches, int adapters, int links) {
        Cluster cluster = new Bench(spec).cluster;
        assertEquals(new Census(switches, adapters, links, links, 0, 0, 0), Census.of(cluster));
        assertEquals(
                cluster.nodes().size(),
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
                "fat-tree:radix=254,levels=8|LIDs",
                "fat-tree:radix=58,levels=3|49151 LIDs",
                "fat-tree:radix=8,oversubscription=2|2:1",
                "fat-tree:radix=4,hosts=9|5 leaves",
                "rail:hosts=999999999|LIDs",
                "dragonfly:groups=10|to 9",
                "dragonfly:switches=254,groups=2|257 ports",
                "torus:4x1|'1'",
                "torus:99999x99999x99999|LIDs"
            })
    void refusalNamesTheFault(String spec, String hint) {
        String message = assertThrows(IllegalArgumentException.class, () -> TopologySpec.parse(spec))
                .getMessage();
        assertTrue(message.contains(hint), message);
    }

    @Test
    void generatedNodesHaveFixedGuidsAndLids() {
        var bench = new Bench("fat-tree:radix=4,levels=2,lmc=1");
        assertEquals(0x024D_5500_0000_0030L, bench.places.node("node3").guid());
        assertEquals(0x024D_5501_0000_0002L, bench.places.node("switch2").guid());
        assertEquals(
                List.of(2, 4, 6, 8, 10, 12, 14, 16, 18, 19, 20, 21, 22, 23),
                bench.cluster.nodes().stream()
                        .map(node -> node.endPorts().getFirst().address().lid())
                        .toList());
    }

    @Test
    void railJoinsTheSameAdapterOfEachHost() {
        var bench = new Bench("rail:hosts=6,rails=2,radix=8");
        assertEquals(
                List.of("switch1:1", "switch1:4", "switch2:4", "switch4:1"),
                Stream.of("node1", "node4", "node4/muslin1", "node5/muslin1")
                        .map(place -> requireNonNull(bench.port(place).peer()).name())
                        .toList());
    }
}
