package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import muslin.cli.config.TopologyYaml;
import muslin.cli.config.Yaml;
import muslin.cluster.Topology;
import muslin.cluster.TopologySpec;
import muslin.cluster.files.NetText;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyYamlTest {
    private static final String LAB = """
        switches:
          - {name: leaf, ports: 8, lid: 40, description: 'a: "b" # c'}
        adapters:
          - storage
          - {name: gpu-a, guid: 0xb00, port-guid: [0xb07, 0xb08], lid: [4, 6], lmc: [1, 1], vendor-id: 0x2c9}
          - other
          - {name: gpu-b, same-host-as: gpu-a}
        links:
          - {from: storage, to: leaf:1, speed: 25G}
          - {from: gpu-a:2, to: leaf:2, speed: 2xndr}
          - {from: gpu-b, to: leaf:3}
        """;

    private static Topology read(String text) {
        return TopologyYaml.read(Yaml.parse(Path.of("lab.yaml"), text), Assertions::fail);
    }

    @Test
    void fileGivesHostsAddressesAndRates() {
        Topology topology = read(LAB);
        assertEquals(
                List.of("node1", "node2", "node2/m1", "node3", "switch1"),
                topology.labels("m0").stream().map(Topology.Label::name).toList());
        assertEquals(
                List.of(new Topology.Address(0xB07, 4, 1), new Topology.Address(0xB08, 6, 1)),
                topology.nodes().get(1).addresses());
        assertEquals(
                List.of("25G", "2xNDR", "4xHDR"),
                topology.cables().stream()
                        .map(cable -> cable.rateOrDefault().spelling())
                        .toList());
        assertEquals(topology, read(TopologyYaml.write(topology)));
    }

    @Test
    void generatedTopologyIsExportedWhole() {
        Topology generated = TopologySpec.parse("rail:hosts=6,rails=2,radix=8,lmc=1");
        Topology exported = read(TopologyYaml.write(generated));
        assertEquals(NetText.of(generated), NetText.of(exported));
        assertEquals(generated.labels("muslin0"), exported.labels("muslin0"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "leaf:3|leaf:2|11: port 2 of \"leaf\" is cabled twice: line 10",
                "leaf:3|leaf:9|11: \"leaf\" has no port 9",
                "leaf:3|leef:3|11: no node is called \"leef\"",
                "2xndr|fast|10: 'fast' is not a link speed",
                "ports: 8|prots: 8|2: 'prots' is not a key",
                "- other|- storage|6: \"storage\" is already defined at line 4",
                "lid: 40|lid: [1, 2]|2: a switch has only one",
                "lid: 40|same-host-as: other|2: \"leaf\" and \"other\" must be"
            })
    void mistakeIsRefusedWithItsLine(String from, String to, String message) {
        String refusal = String.valueOf(assertThrows(IllegalArgumentException.class, () -> read(LAB.replace(from, to)))
                .getMessage());
        assertTrue(refusal.startsWith("lab.yaml:" + message), refusal);
    }
}
