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

/** {@code -Dmuslin.seeds=N} runs more seeds, and {@code -Dmuslin.seed=S} starts at the one that a failure names. */
class RcLossTest {
    @Test
    void everyRequestActsOnceAndCompletesInOrder() {
        long first = Long.getLong("muslin.seed", 0);
        Counters<TransportCounter> totals = TransportCounter.newCounters();
        for (long seed = first; seed < first + Long.getLong("muslin.seeds", 300); seed++) {
            try {
                var run = new LossyRun(seed);
                run.runAndCheck();
                run.addCounts(totals);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + seed + ": " + e, e);
            }
        }
        for (TransportCounter rare :
                List.of(RC_TIMEOUTS, RC_QACKS, RC_DELAYED_COMP, RC_CRWAITS, RNR_NAKS, SEQ_NAKS, RDMA_SEQ, RC_DUPREQ)) {
            assertTrue(totals.get(rare) > 0, "no run reached " + rare);
        }
    }
}
