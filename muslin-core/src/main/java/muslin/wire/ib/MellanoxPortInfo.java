package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;

/** The vendor's attribute that tells FDR10 from QDR. Tools insist on it where a node has that vendor's device id. */
public final class MellanoxPortInfo {
    public static final int ID = 0xFF90;
    public static final Layout LAYOUT = new Layout("MlnxExtPortInfo", 64);
    public static final Field FDR10_SUPPORTED = LAYOUT.field("LinkSpeedSupported", 56, 8);
    public static final Field FDR10_ENABLED = LAYOUT.field("LinkSpeedEnabled", 88, 8);
    public static final Field FDR10_ACTIVE = LAYOUT.field("LinkSpeedActive", 120, 8);

    private MellanoxPortInfo() {}
}
