package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The NodeInfo attribute. */
public final class NodeInfo {
    public static final int ID = 0x0011;
    public static final Layout LAYOUT = new Layout("NodeInfo", 40);
    public static final Field BASE_VERSION = LAYOUT.field("BaseVersion", 0, 8);
    public static final Field CLASS_VERSION = LAYOUT.field("ClassVersion", 8, 8);
    public static final Field NODE_TYPE = LAYOUT.field("NodeType", 16, 8);
    public static final Field PORTS = LAYOUT.field("NumPorts", 24, 8);
    public static final LongField SYSTEM_GUID = LAYOUT.longField("SystemImageGUID", 32);
    public static final LongField NODE_GUID = LAYOUT.longField("NodeGUID", 96);
    public static final LongField PORT_GUID = LAYOUT.longField("PortGUID", 160);
    public static final Field PARTITION_CAP = LAYOUT.field("PartitionCap", 224, 16);
    public static final Field DEVICE_ID = LAYOUT.field("DeviceID", 240, 16);
    public static final Field REVISION = LAYOUT.field("Revision", 256, 32);
    public static final Field LOCAL_PORT = LAYOUT.field("LocalPortNum", 288, 8);
    public static final Field VENDOR_ID = LAYOUT.field("VendorID", 296, 24);

    public static final int TYPE_ADAPTER = 1;
    public static final int TYPE_SWITCH = 2;
    public static final int TYPE_ROUTER = 3;

    private NodeInfo() {}
}
