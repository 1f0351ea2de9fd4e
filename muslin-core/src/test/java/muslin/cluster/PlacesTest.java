package muslin.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacesTest {
    private final Places places = new Bench("star:3").places;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "node2",
                " NODE2 ",
                "node2 muslin0",
                "0x024d550000000020",
                "0x24D550000000021",
                "024d:5500:0000:0020",
                "\"H-024d550000000020\""
            })
    void hostAnswersToItsNameDescriptionAndGuids(String name) {
        assertEquals(2, places.host(name).number());
        assertEquals(places.node("node2").ports(), places.ports(name));
    }

    @Test
    void placeIsOnePortOrAllOfANodes() {
        assertEquals(List.of(places.node("switch1").port(3)), places.ports("switch1:3"));
        assertEquals(places.ports("switch1:3"), places.ports("\"S-024d550100000001\"[3]"));
        assertEquals(3, places.ports("switch1").size());
    }

    @ParameterizedTest
    @CsvSource({
        "node4,node1 to node3",
        "'',nothing is called",
        "node1:0,no port 0",
        "switch1:4,1 to 3",
        "node1:x,node1:x",
        "switch2:1,switch2"
    })
    void refusalSaysWhatExists(String place, String hint) {
        String message = assertThrows(IllegalArgumentException.class, () -> places.ports(place))
                .getMessage();
        assertTrue(message.contains(hint), message);
    }

    @Test
    void switchIsNoHost() {
        assertEquals(
                "'switch1' is a switch, not a host; node1 is cabled to it",
                assertThrows(IllegalArgumentException.class, () -> places.host("switch1"))
                        .getMessage());
    }

    @Test
    void changedDescriptionIsFoundUnlessItIsShared() {
        places.node("node1").setDescription("gpu7 mlx5_0");
        places.node("node2").setDescription("gpu7 mlx5_1");
        assertEquals(2, places.host("GPU7 mlx5_1").number());
        assertThrows(IllegalArgumentException.class, () -> places.node("node2 muslin0"));
        assertEquals(
                "'gpu7' fits 2 nodes: give one of node1, node2",
                assertThrows(IllegalArgumentException.class, () -> places.node("gpu7"))
                        .getMessage());
        assertEquals(
                List.of("node1", "gpu7 mlx5_0", "0x024d550000000010", "0x024d550000000011"),
                places.aliases(places.node("node1")));
    }
}
