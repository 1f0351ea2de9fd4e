package muslin.transport;

import java.util.Locale;
import muslin.engine.Counters;

/** A port's transport counters. In lower case, the names are those of the qib driver. */
public enum TransportCounter {
    RC_RESENDS,
    RC_ACKS,
    RC_QACKS,
    RC_DELAYED_COMP,
    RC_TIMEOUTS,
    RC_CRWAITS,
    RNR_NAKS,
    SEQ_NAKS,
    OTHER_NAKS,
    RDMA_SEQ,
    RC_SEQNAK,
    RC_DUPREQ,
    PKT_DROPS,
    LOOP_PKTS;

    public static Counters<TransportCounter> newCounters() {
        return new Counters<>(values().length);
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
