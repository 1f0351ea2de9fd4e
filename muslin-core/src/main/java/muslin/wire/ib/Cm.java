package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;
import muslin.bits.LongField;

/** The communication management class: its messages, and the fields of the short ones. */
public final class Cm {
    public static final int CLASS = 0x07;
    public static final int VERSION = 2;
    public static final int SEND = 0x03;

    /** Where a message starts in its MAD. */
    public static final int AT = 24;

    public static final int BYTES = 232;

    /** The attribute ids, and where in each message the private data starts. It runs to the end. */
    public enum Message {
        REQ(0x10, 140),
        MRA(0x11, 10),
        REJ(0x12, 84),
        REP(0x13, 36),
        RTU(0x14, 8),
        DREQ(0x15, 12),
        DREP(0x16, 8),
        SIDR_REQ(0x17, 16),
        SIDR_REP(0x18, 96);

        private final int id;
        private final int privateAt;

        Message(int id, int privateAt) {
            this.id = id;
            this.privateAt = privateAt;
        }

        public int id() {
            return id;
        }

        public int privateBytes() {
            return BYTES - privateAt;
        }
    }

    /** How every message starts. A REQ has no remote id, and a SIDR message has only the id of its request. */
    public static final Layout IDS = new Layout("CM", 8);

    public static final Field LOCAL_ID = IDS.field("LocalCommunicationID", 0, 32);
    public static final Field REMOTE_ID = IDS.field("RemoteCommunicationID", 32, 32);

    public static final Layout MRA = new Layout("MRA", BYTES);
    public static final Field ACKNOWLEDGED = MRA.field("MessageMRAed", 64, 2);
    public static final Field SERVICE_TIMEOUT = MRA.field("ServiceTimeout", 72, 5);

    public static final Layout REJ = new Layout("REJ", BYTES);
    public static final Field REJECTED = REJ.field("MessageREJected", 64, 2);
    public static final Field INFO_BYTES = REJ.field("RejectInfoLength", 72, 7);
    public static final Field REASON = REJ.field("Reason", 80, 16);
    public static final LongField INFO_GUID = REJ.longField("ARIGuid", 96);

    public static final Layout DREQ = new Layout("DREQ", BYTES);
    public static final Field REMOTE_QPN = DREQ.field("RemoteQPN", 64, 24);

    /** What an MRA or a REJ answers. */
    public static final int OF_REQ = 0;

    public static final int OF_REP = 1;
    public static final int OF_OTHER = 2;

    public static final int REJECT_TIMEOUT = 4;
    public static final int REJECT_SERVICE_ID = 8;
    public static final int REJECT_TRANSPORT = 9;
    public static final int REJECT_STALE = 10;
    public static final int REJECT_MTU = 26;
    public static final int REJECT_CONSUMER = 28;
    public static final int REJECT_VENDOR_OPTION = 35;

    private Cm() {}
}
