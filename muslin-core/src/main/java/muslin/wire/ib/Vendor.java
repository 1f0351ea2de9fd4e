package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;

/** The vendor classes whose MADs say which vendor's they are. */
public final class Vendor {
    public static final Layout HEADER = new Layout("Vendor", 40);
    public static final Field OUI = HEADER.field("OUI", 296, 24);

    private Vendor() {}

    public static boolean hasOui(int managementClass) {
        return managementClass >= 0x30 && managementClass <= 0x4F;
    }
}
