package muslin.cm;

/**
 * What one side tells the other. Between datagram QPs only the QPN, the Q_Key and the private data count.
 *
 * @param responderResources how many reads and atomics the teller can answer at a time
 * @param initiatorDepth how many it will ask for
 * @param rnrRetry for the other side's QP
 */
@SuppressWarnings("ArrayRecordComponent") // Terms are passed on, never compared.
public record Terms(
        int qpn,
        int qkey,
        int responderResources,
        int initiatorDepth,
        boolean flowControl,
        int retryCount,
        int rnrRetry,
        boolean srq,
        byte[] privateData) {
    public static final Terms NONE = datagram(0, 0, new byte[0]);

    public static Terms datagram(int qpn, int qkey, byte[] privateData) {
        return new Terms(qpn, qkey, 0, 0, false, 0, 0, false, privateData);
    }

    public Terms withPrivateData(byte[] data) {
        return new Terms(qpn, qkey, responderResources, initiatorDepth, flowControl, retryCount, rnrRetry, srq, data);
    }
}
