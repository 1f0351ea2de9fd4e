package muslin.wire.opa;

import muslin.bits.Field;
import muslin.bits.Layout;

/** The attributes of performance management. Their records of ports and lanes are rows of counters. */
public final class OpaPma {
    public static final int CLASS_PORT_INFO_BYTES = 80;

    public static final int PORT_STATUS = 0x40;
    public static final int CLEAR_PORT_STATUS = 0x41;
    public static final int DATA_COUNTERS = 0x42;
    public static final int ERROR_COUNTERS = 0x43;
    public static final int ERROR_INFO = 0x44;

    /** The status for a PortStatus that no MAD has room for. */
    public static final int TOO_LARGE = 0x0100;

    /** VL0 to VL7, and VL15. */
    public static final int LEGAL_LANES = 0x80FF;

    public static final Layout STATUS_REQUEST = new Layout("PortStatus", 8);
    public static final Field STATUS_PORT = STATUS_REQUEST.field("PortNumber", 0, 8);
    public static final Field STATUS_LANES = STATUS_REQUEST.field("VLSelectMask", 32, 32);

    /** The other attributes start with a mask of 256 ports, and then these. */
    public static final Layout REQUEST = new Layout("PortSelection", 40);

    /** Of lanes, counters or records, as the attribute has it. */
    public static final Field SELECTION = REQUEST.field("SelectMask", 256, 32);

    public static final Field INTEGRITY_RESOLUTION = REQUEST.field("LocalLinkIntegrityResolution", 312, 4);
    public static final Field RECOVERY_RESOLUTION = REQUEST.field("LinkErrorRecoveryResolution", 316, 4);

    private OpaPma() {}
}
