package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The REP message, without the fields for reliable datagrams. */
public final class CmReply {
    public static final Layout LAYOUT = new Layout("REP", Cm.BYTES);
    public static final Field QPN = LAYOUT.field("LocalQPN", 96, 24);
    public static final Field STARTING_PSN = LAYOUT.field("StartingPSN", 160, 24);
    public static final Field RESPONDER_RESOURCES = LAYOUT.field("ResponderResources", 192, 8);
    public static final Field INITIATOR_DEPTH = LAYOUT.field("InitiatorDepth", 200, 8);
    public static final Field FLOW_CONTROL = LAYOUT.field("EndToEndFlowControl", 215, 1);
    public static final Field RNR_RETRY = LAYOUT.field("RNRRetryCount", 216, 3);
    public static final Field SRQ = LAYOUT.field("SRQ", 219, 1);
    public static final LongField ADAPTER_GUID = LAYOUT.longField("LocalCAGUID", 224);

    private CmReply() {}
}
