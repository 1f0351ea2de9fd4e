package muslin.transport;

import static muslin.transport.TransportCounter.RC_CRWAITS;
import static muslin.transport.TransportCounter.RC_DELAYED_COMP;
import static muslin.transport.TransportCounter.RC_DUPREQ;
import static muslin.transport.TransportCounter.RC_QACKS;
import static muslin.transport.TransportCounter.RC_TIMEOUTS;
import static muslin.transport.TransportCounter.RDMA_SEQ;
import static muslin.transport.TransportCounter.RNR_NAKS;
import static muslin.transport.TransportCounter.SEQ_NAKS;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import muslin.engine.Counters;
import org.junit.jupiter.api.Test;

class RcLossTest {
    @Test
    void everyRequestActsOnceAndCompletesInOrder() {
        Counters<TransportCounter> totals = TransportCounter.newCounters();
        boolean many = Seeds.run(RcLossTest.class, 300, seed -> {
            var run = new LossyRun(seed);
            run.runAndCheck();
            run.addCounts(totals);
        });
        for (TransportCounter rare :
                List.of(RC_TIMEOUTS, RC_QACKS, RC_DELAYED_COMP, RC_CRWAITS, RNR_NAKS, SEQ_NAKS, RDMA_SEQ, RC_DUPREQ)) {
            assertTrue(!many || totals.get(rare) > 0, "no run reached " + rare);
        }
    }
}
