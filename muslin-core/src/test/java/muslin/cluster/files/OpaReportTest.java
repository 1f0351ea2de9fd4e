package muslin.cluster.files;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.nio.file.Path;
import java.util.List;
import muslin.cluster.Topology;
import muslin.fabric.LinkRate;
import muslin.fabric.LinkSpeed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpaReportTest {
    private static final String REPORT = """
            <?xml version="1.0" encoding="utf-8" ?>
            <Report>
            <Nodes>
              <FIs>
                <Node><NodeGUID>0x11</NodeGUID><NodeDesc>a&amp;b hfi1_0</NodeDesc></Node>
                <Node><NodeGUID>0x12</NodeGUID><NodeDesc>a&amp;b hfi1_1</NodeDesc></Node>
              </FIs>
              <Switches><Node><NodeGUID>0x21</NodeGUID><NodeDesc>edge</NodeDesc></Node></Switches>
            </Nodes>
            <LinkSummary>
              <Link><Rate>75g</Rate>
                <Port><NodeGUID>0x11</NodeGUID><PortNum>1</PortNum></Port>
                <Port><NodeGUID>0x21</NodeGUID><PortNum>7</PortNum></Port>
              </Link>
              <Link>
                <Port><NodeDesc>a&amp;b hfi1_1</NodeDesc></Port>
                <Port><NodeDesc>edge</NodeDesc><PortNum>2</PortNum></Port>
              </Link>
            </LinkSummary>
            </Report>
            """;

    private static Topology parse(String text) {
        return OpaReport.parse(Path.of("t.xml"), text, warning -> fail(warning));
    }

    @Test
    void linksNameNodesByGuidOrDescription() {
        Topology topology = parse(REPORT);
        assertEquals(
                List.of("1 17 a&b hfi1_0", "1 18 a&b hfi1_1", "0 33 edge"),
                topology.nodes().stream()
                        .map(node -> node.host() + " " + node.identity().guid() + " " + node.description())
                        .toList());
        assertEquals(
                List.of(
                        new Topology.Cable(
                                new Topology.End(0, 1), new Topology.End(2, 7), LinkRate.of(3, LinkSpeed.EDR)),
                        new Topology.Cable(new Topology.End(1, 1), new Topology.End(2, 2), LinkRate.OMNI_PATH)),
                topology.cables());
        assertEquals(
                topology,
                parse("\r\n "
                        + REPORT.replace("\n", "\r\n")
                                .replace("<PortNum>", "<PortNum>\t")
                                .replace("75g", "75G")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <Report> | <!DOCTYPE r [<!ENTITY e SYSTEM "other.xml">]><Report>&e; | t.xml:2: a DOCTYPE is not allowed
            <PortNum>7 | <PortNum>seven | t.xml:13: <PortNum> must be a number
            <PortNum>2 | <PortNum>7 | t.xml:17: port 7 of "0x0000000000000021" is cabled twice
            <Port><NodeDesc>edge | <Port><NodeDesc>core | t.xml:17: "core" needs a <NodeType>
            <Rate>75g</Rate> | <Port/> | t.xml:11: a <Link> has two ports, and this one has more
            </Report> | '' | t.xml:21: XML document structures must
            Link> | Cable> | t.xml: it has no <Link>
            """)
    void mistakesAreNamedWithTheirLines(String right, String wrong, String message) {
        String refusal = assertThrows(IllegalArgumentException.class, () -> parse(REPORT.replace(right, wrong)))
                .getMessage();
        assertTrue(refusal.startsWith(message), refusal);
    }
}
