package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The umad interface through libibumad, between the two ports of one host. */
class UmadTest extends FabricTest {
    @Override
    String topology() {
        return "star:2,ports=2";
    }

    @BeforeAll
    void compile() {
        stage.compile("umad-check", "-libumad");
    }

    @ParameterizedTest
    @CsvSource({
        "registration,0,0",
        "vendors,3,1",
        "timeouts,4,0",
        "kernel-rmpp,29,1391",
        "user-rmpp,4,3",
        "descriptors,400,400",
        "backlog,1030,40",
        "old-header,1,1"
    })
    void behavesAsLinuxDoes(String name, long sent, long received) {
        long sentBefore = stage.sysfs("node1", "counters/port_xmit_packets");
        long receivedBefore = stage.sysfs("node1", "counters/port_rcv_packets");
        assertEquals("ok\n", stage.run("muslin on node1 umad-check " + name));
        assertEquals(sent, stage.sysfs("node1", "counters/port_xmit_packets") - sentBefore);
        assertEquals(received, stage.sysfs("node1", "counters/port_rcv_packets") - receivedBefore);
    }
}
