package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** Service ID resolution: the two messages that find the UD QP behind a service. */
public final class Sidr {
    public static final Layout REQUEST = new Layout("SIDR_REQ", Cm.BYTES);
    public static final Field PKEY = REQUEST.field("PartitionKey", 32, 16);
    public static final LongField ASKED_SERVICE_ID = REQUEST.longField("ServiceID", 64);

    public static final Layout REPLY = new Layout("SIDR_REP", Cm.BYTES);
    public static final Field STATUS = REPLY.field("Status", 32, 8);
    public static final Field QPN = REPLY.field("QPN", 64, 24);
    public static final LongField SERVICE_ID = REPLY.longField("ServiceID", 96);
    public static final Field QKEY = REPLY.field("Q_Key", 160, 32);

    public static final int FOUND = 0;
    public static final int NO_SERVICE = 1;
    public static final int REFUSED = 2;

    private Sidr() {}
}
