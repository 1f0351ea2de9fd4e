package muslin.wire.opa;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;
import muslin.wire.ib.GidField;

/** The Notice attribute. It starts as InfiniBand's does, up to the trap's number. The details count from {@link #DETAILS_AT}. */
public final class OpaNotice {
    public static final Layout LAYOUT = new Layout("Notice", 96);
    public static final Field ISSUER_LID = LAYOUT.field("IssuerLID", 64, 32);
    public static final GidField ISSUER_GID = GidField.in(LAYOUT, "IssuerGID", 128);
    public static final int DETAILS_AT = 32;

    public static final int WIDTH_CHANGED = 2048;

    /** All details but those of trap 259 start with a LID. */
    public static final Field LID = new Field("LID", 0, 32);

    public static final Field PORT = new Field("Port", 32, 8);
    public static final Field CAPABILITIES = new Field("CapabilityMask", 32, 32);
    public static final Field CAPABILITIES_3 = new Field("CapabilityMask3", 80, 16);

    /** Trap 256. */
    public static final class OfSmp {
        public static final Layout LAYOUT = new Layout("Trap256", 64);
        public static final Field DIRECTED_SLID = LAYOUT.field("DRSLID", 32, 32);
        public static final Field METHOD = LAYOUT.field("Method", 64, 8);
        public static final Field DIRECTED = LAYOUT.field("DRNotice", 72, 1);
        public static final Field TRUNCATED = LAYOUT.field("DRPathTruncated", 73, 1);
        public static final Field HOP_COUNT = LAYOUT.field("DRHopCount", 74, 6);
        public static final Field ATTRIBUTE = LAYOUT.field("AttributeID", 80, 16);
        public static final Field MODIFIER = LAYOUT.field("AttributeModifier", 96, 32);
        public static final LongField KEY = LAYOUT.longField("MKey", 128);
        public static final int RETURN_PATH_AT = 24;

        private OfSmp() {}
    }

    /** Traps 257 and 258. */
    public static final class OfPacket {
        public static final Layout LAYOUT = new Layout("Trap257or258", 64);
        public static final Field DESTINATION_LID = LAYOUT.field("LID2", 32, 32);
        public static final Field KEY = LAYOUT.field("Key", 64, 32);
        public static final Field SL = LAYOUT.field("SL", 96, 5);
        public static final int GIDS_AT = 16;
        public static final Field SOURCE_QPN = LAYOUT.field("QP1", 392, 24);
        public static final Field DESTINATION_QPN = LAYOUT.field("QP2", 424, 24);

        private OfPacket() {}
    }

    /** Trap 259. */
    public static final class OfRelayedPacket {
        public static final Layout LAYOUT = new Layout("Trap259", 64);
        public static final Field VALID = LAYOUT.field("DataValid", 0, 16);
        public static final Field PKEY = LAYOUT.field("PKey", 16, 16);
        public static final Field SOURCE_LID = LAYOUT.field("LID1", 32, 32);
        public static final Field DESTINATION_LID = LAYOUT.field("LID2", 64, 32);
        public static final Field SL = LAYOUT.field("SL", 96, 5);

        /** The two LIDs, the P_Key and the SL. */
        public static final int LINK_HEADERS_ARE_VALID = 0xF000;

        private OfRelayedPacket() {}
    }

    private OpaNotice() {}
}
