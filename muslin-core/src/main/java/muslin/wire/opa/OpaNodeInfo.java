package muslin.wire.opa;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The NodeInfo attribute. It starts as InfiniBand's does, up to the number of ports. */
public final class OpaNodeInfo {
    public static final Layout LAYOUT = new Layout("NodeInfo", 44);
    public static final Field BASE_VERSION = LAYOUT.field("BaseVersion", 0, 8);
    public static final Field CLASS_VERSION = LAYOUT.field("ClassVersion", 8, 8);
    public static final Field NODE_TYPE = LAYOUT.field("NodeType", 16, 8);
    public static final Field PORTS = LAYOUT.field("NumPorts", 24, 8);
    public static final LongField SYSTEM_GUID = LAYOUT.longField("SystemImageGUID", 64);
    public static final LongField NODE_GUID = LAYOUT.longField("NodeGUID", 128);
    public static final LongField PORT_GUID = LAYOUT.longField("PortGUID", 192);
    public static final Field PARTITION_CAP = LAYOUT.field("PartitionCap", 256, 16);
    public static final Field DEVICE_ID = LAYOUT.field("DeviceID", 272, 16);
    public static final Field LOCAL_PORT = LAYOUT.field("LocalPortNum", 320, 8);
    public static final Field VENDOR_ID = LAYOUT.field("VendorID", 328, 24);

    private OpaNodeInfo() {}
}
