package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;
import muslin.wire.Lrh;
import muslin.wire.Mad;

/** The part of a directed-route MAD that lies outside the common header. Offsets count from the start of the MAD. */
public final class DirectedRoute {
    public static final Layout LAYOUT = new Layout("DirectedRoute", Mad.BYTES);
    /** A LID-routed SMP has it in the same place. */
    public static final LongField M_KEY = LAYOUT.longField("M_Key", 192);

    public static final Field SLID = LAYOUT.field("DrSLID", 256, 16);
    public static final Field DLID = LAYOUT.field("DrDLID", 272, 16);

    public static final int INITIAL_PATH_AT = 128;
    public static final int RETURN_PATH_AT = 192;
    public static final int MAX_HOPS = 63;

    /** Where a version of the MAD has its route. */
    public record Form(Field slid, Field dlid, int permissiveLid, int initialPathAt, int returnPathAt) {
        public static final Form INFINIBAND = new Form(SLID, DLID, Lrh.PERMISSIVE_LID, INITIAL_PATH_AT, RETURN_PATH_AT);
        public static final Form OMNI_PATH =
                new Form(new Field("DrSLID", 256, 32), new Field("DrDLID", 288, 32), -1, 40, 104);

        public static Form of(byte[] smp) {
            return Mad.BASE_VERSION.get(smp, 0) == Mad.OMNI_PATH_VERSION ? OMNI_PATH : INFINIBAND;
        }

        /** The LID at which the directed part starts or ends. A permissive one has InfiniBand's value. */
        public int lid(byte[] smp, boolean source) {
            int lid = (source ? slid : dlid).get(smp, 0);
            return lid == permissiveLid ? Lrh.PERMISSIVE_LID : lid;
        }
    }

    private DirectedRoute() {}

    /** Where the attribute starts in an Omni-Path SMP. */
    public static int omniPathDataAt(int managementClass) {
        return managementClass == Mad.CLASS_DIRECTED ? 176 : 32;
    }
}
