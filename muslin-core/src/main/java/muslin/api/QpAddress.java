package muslin.api;

import muslin.wire.Lrh;
import muslin.wire.Psn;

/**
 * What a peer must know to reach a QP. On RoCE the LID is 0 and the GID counts; elsewhere the LID does.
 *
 * @param lid the port's LID
 * @param gidHigh the first eight bytes of the port's GID, read as a big-endian number
 * @param gidLow its last eight
 * @param qpn the QP's number
 * @param psn the sequence number of the first packet that the QP sends
 */
public record QpAddress(int lid, long gidHigh, long gidLow, int qpn, int psn) {
    /** Refuses numbers that do not fit their fields on the wire. */
    public QpAddress {
        QpOptions.checked("a LID", lid, 0, Lrh.LAST_UNICAST_LID);
        QpOptions.checked("a QP number", qpn, 0, Psn.MASK);
        QpOptions.checked("a PSN", psn, 0, Psn.MASK);
    }

    /** An address with no GID. */
    public QpAddress(int lid, int qpn, int psn) {
        this(lid, 0, 0, qpn, psn);
    }
}
