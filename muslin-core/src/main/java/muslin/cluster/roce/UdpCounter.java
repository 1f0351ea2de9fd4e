package muslin.cluster.roce;

/** The datagrams that a host on the real network did not take or could not send. */
public enum UdpCounter {
    /** From an address that is no peer's. */
    UDP_RCV_FOREIGN,
    UDP_RCV_MALFORMED,
    UDP_RCV_BAD_ICRC,

    /** Dropped by the machine's kernel, as it does when the socket's buffer is full. */
    UDP_RCV_OVERFLOWS,
    UDP_XMIT_ERRORS
}
