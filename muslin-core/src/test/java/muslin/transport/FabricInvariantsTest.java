package muslin.transport;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class FabricInvariantsTest {
    @Test
    void faultsCostNoOrderNoByteNoCreditAndNoPacket() {
        var reached = new TreeSet<String>();
        boolean many = Seeds.run(FabricInvariantsTest.class, 60, seed -> {
            var run = new FabricRun(seed);
            run.runAndCheck();
            run.addReached(reached);
        });
        for (String rare : List.of(
                "link_downed",
                "link_error_recovery",
                "port_rcv_errors",
                "port_xmit_discards",
                "port_xmit_wait",
                "port_rcv_becn",
                "rc_timeouts",
                "rc_dupreq",
                "rnr_naks",
                "seq_naks",
                "RETRY_EXC_ERR")) {
            assertTrue(!many || reached.contains(rare), "no run reached " + rare + ", only " + reached);
        }
    }
}
