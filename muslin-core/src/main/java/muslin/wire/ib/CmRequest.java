package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The REQ message, without its alternate path and the fields for reliable datagrams. "Local" is the sender. */
public final class CmRequest {
    public static final Layout LAYOUT = new Layout("REQ", Cm.BYTES);
    public static final LongField SERVICE_ID = LAYOUT.longField("ServiceID", 64);
    public static final LongField ADAPTER_GUID = LAYOUT.longField("LocalCAGUID", 128);
    public static final Field QPN = LAYOUT.field("LocalQPN", 256, 24);
    public static final Field RESPONDER_RESOURCES = LAYOUT.field("ResponderResources", 280, 8);
    public static final Field INITIATOR_DEPTH = LAYOUT.field("InitiatorDepth", 312, 8);
    public static final Field REMOTE_RESPONSE_TIMEOUT = LAYOUT.field("RemoteCMResponseTimeout", 344, 5);
    public static final Field TRANSPORT = LAYOUT.field("TransportServiceType", 349, 2);
    public static final Field FLOW_CONTROL = LAYOUT.field("EndToEndFlowControl", 351, 1);
    public static final Field STARTING_PSN = LAYOUT.field("StartingPSN", 352, 24);
    public static final Field LOCAL_RESPONSE_TIMEOUT = LAYOUT.field("LocalCMResponseTimeout", 376, 5);
    public static final Field RETRY_COUNT = LAYOUT.field("RetryCount", 381, 3);
    public static final Field PKEY = LAYOUT.field("PartitionKey", 384, 16);
    public static final Field MTU = LAYOUT.field("PathPacketPayloadMTU", 400, 4);
    public static final Field RNR_RETRY = LAYOUT.field("RNRRetryCount", 405, 3);
    public static final Field MAX_RETRIES = LAYOUT.field("MaxCMRetries", 408, 4);
    public static final Field SRQ = LAYOUT.field("SRQ", 412, 1);
    public static final Field LOCAL_LID = LAYOUT.field("PrimaryLocalPortLID", 416, 16);
    public static final Field REMOTE_LID = LAYOUT.field("PrimaryRemotePortLID", 432, 16);
    public static final GidField LOCAL_GID = GidField.in(LAYOUT, "PrimaryLocalPortGID", 448);
    public static final GidField REMOTE_GID = GidField.in(LAYOUT, "PrimaryRemotePortGID", 576);
    public static final Field FLOW_LABEL = LAYOUT.field("PrimaryFlowLabel", 704, 20);
    public static final Field RATE = LAYOUT.field("PrimaryPacketRate", 730, 6);
    public static final Field TRAFFIC_CLASS = LAYOUT.field("PrimaryTrafficClass", 736, 8);
    public static final Field HOP_LIMIT = LAYOUT.field("PrimaryHopLimit", 744, 8);
    public static final Field SL = LAYOUT.field("PrimarySL", 752, 4);
    public static final Field SUBNET_LOCAL = LAYOUT.field("PrimarySubnetLocal", 756, 1);
    public static final Field ACK_TIMEOUT = LAYOUT.field("PrimaryLocalACKTimeout", 760, 5);

    public static final int TRANSPORT_RC = 0;

    private CmRequest() {}
}
