package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The Notice attribute. Its details have a layout for each kind of trap, with offsets from the attribute's start. */
public final class Notice {
    public static final int ID = 0x0002;
    public static final Layout LAYOUT = new Layout("Notice", 64);
    public static final Field GENERIC = LAYOUT.field("IsGeneric", 0, 1);
    public static final Field TYPE = LAYOUT.field("Type", 1, 7);
    public static final Field PRODUCER = LAYOUT.field("ProducerType", 8, 24);
    public static final Field TRAP = LAYOUT.field("TrapNumber", 32, 16);
    public static final Field ISSUER_LID = LAYOUT.field("IssuerLID", 48, 16);

    public static final int URGENT = 1;
    public static final int SECURITY = 2;
    public static final int INFORMATIONAL = 4;

    public static final int LINK_CHANGED = 128;
    public static final int INTEGRITY_LOST = 129;
    public static final int CAPABILITIES_CHANGED = 144;
    public static final int BAD_M_KEY = 256;
    public static final int BAD_PKEY = 257;
    public static final int BAD_QKEY = 258;
    public static final int BAD_PKEY_AT_SWITCH = 259;

    /** Trap 128. */
    public static final class OfSwitch {
        public static final Field LID = new Layout("Trap128", 64).field("LIDAddr", 80, 16);

        private OfSwitch() {}
    }

    /** Traps 129 and 144. */
    public static final class OfPort {
        public static final Layout LAYOUT = new Layout("Trap129or144", 64);
        public static final Field LID = LAYOUT.field("LIDAddr", 96, 16);
        public static final Field PORT = LAYOUT.field("PortNo", 112, 8);
        public static final Field CAPABILITIES = LAYOUT.field("CapabilityMask", 128, 32);
        public static final Field CAPABILITIES_2 = LAYOUT.field("CapabilityMask2", 176, 16);

        private OfPort() {}
    }

    /** Trap 256. */
    public static final class OfSmp {
        public static final Layout LAYOUT = new Layout("Trap256", 64);
        public static final Field LID = LAYOUT.field("LIDAddr", 96, 16);
        public static final Field DIRECTED_SLID = LAYOUT.field("DRSLID", 112, 16);
        public static final Field METHOD = LAYOUT.field("Method", 128, 8);
        public static final Field ATTRIBUTE = LAYOUT.field("AttributeID", 144, 16);
        public static final Field MODIFIER = LAYOUT.field("AttributeModifier", 160, 32);
        public static final LongField KEY = LAYOUT.longField("MKey", 192);
        public static final Field DIRECTED = LAYOUT.field("DRNotice", 264, 1);
        public static final Field TRUNCATED = LAYOUT.field("DRPathTruncated", 265, 1);
        public static final Field HOP_COUNT = LAYOUT.field("DRHopCount", 266, 6);
        public static final int RETURN_PATH_AT = 34;
        public static final int RETURN_PATH_BYTES = 30;

        private OfSmp() {}
    }

    /** Traps 257 and 258. */
    public static final class OfPacket {
        public static final Layout LAYOUT = new Layout("Trap257or258", 64);
        public static final Field SOURCE_LID = LAYOUT.field("LIDAddr1", 96, 16);
        public static final Field DESTINATION_LID = LAYOUT.field("LIDAddr2", 112, 16);
        public static final Field KEY = LAYOUT.field("Key", 128, 32);
        public static final Field SL = LAYOUT.field("SL", 160, 4);
        public static final Field SOURCE_QPN = LAYOUT.field("QP1", 168, 24);
        public static final Field DESTINATION_QPN = LAYOUT.field("QP2", 200, 24);

        /** The source's and then the destination's. */
        public static final int GIDS_AT = 28;

        private OfPacket() {}
    }

    /** Trap 259. Its LIDs are where {@link OfPacket} has them. */
    public static final class OfRelayedPacket {
        public static final Layout LAYOUT = new Layout("Trap259", 64);
        public static final Field VALID = LAYOUT.field("DataValid", 80, 16);
        public static final Field PKEY = LAYOUT.field("PKey", 128, 16);
        public static final Field SL = LAYOUT.field("SL", 144, 4);
        public static final Field SWITCH_LID = LAYOUT.field("SWLIDAddr", 464, 16);
        public static final Field PORT = LAYOUT.field("PortNo", 480, 8);

        /** The two LIDs, the P_Key and the SL. */
        public static final int LINK_HEADERS_ARE_VALID = 0x000F;

        private OfRelayedPacket() {}
    }

    private Notice() {}
}
