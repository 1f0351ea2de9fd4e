package muslin.fabric;

import java.util.List;

/** A port's counters: their names in management attributes and in sysfs. Data counts in units of four octets. */
public enum PortCounter {
    XMIT_DATA("PortXmitData", "port_xmit_data"),
    RCV_DATA("PortRcvData", "port_rcv_data"),
    XMIT_PACKETS("PortXmitPkts", "port_xmit_packets"),
    RCV_PACKETS("PortRcvPkts", "port_rcv_packets"),
    XMIT_WAIT("PortXmitWait", "port_xmit_wait"),
    MARKED_FECN("PortMarkFECN", "port_mark_fecn"),
    RCV_FECN("PortRcvFECN", "port_rcv_fecn"),
    RCV_BECN("PortRcvBECN", "port_rcv_becn"),
    UNICAST_XMIT_PACKETS("PortUnicastXmitPkts", "unicast_xmit_packets"),
    UNICAST_RCV_PACKETS("PortUnicastRcvPkts", "unicast_rcv_packets"),
    MULTICAST_XMIT_PACKETS("PortMulticastXmitPkts", "multicast_xmit_packets"),
    MULTICAST_RCV_PACKETS("PortMulticastRcvPkts", "multicast_rcv_packets"),
    SYMBOL_ERRORS("SymbolErrorCounter", "symbol_error"),
    LINK_ERROR_RECOVERIES("LinkErrorRecoveryCounter", "link_error_recovery"),
    LINK_DOWNED("LinkDownedCounter", "link_downed"),
    RCV_ERRORS("PortRcvErrors", "port_rcv_errors"),
    RCV_REMOTE_PHYSICAL_ERRORS("PortRcvRemotePhysicalErrors", "port_rcv_remote_physical_errors"),
    RCV_SWITCH_RELAY_ERRORS("PortRcvSwitchRelayErrors", "port_rcv_switch_relay_errors"),
    XMIT_DISCARDS("PortXmitDiscards", "port_xmit_discards"),
    XMIT_CONSTRAINT_ERRORS("PortXmitConstraintErrors", "port_xmit_constraint_errors"),
    RCV_CONSTRAINT_ERRORS("PortRcvConstraintErrors", "port_rcv_constraint_errors"),
    LOCAL_LINK_INTEGRITY_ERRORS("LocalLinkIntegrityErrors", "local_link_integrity_errors"),
    EXCESSIVE_BUFFER_OVERRUNS("ExcessiveBufferOverrunErrors", "excessive_buffer_overrun_errors"),
    VL15_DROPPED("VL15Dropped", "VL15_dropped");

    static final int COUNT = values().length;

    /** The first counters are also kept for each lane. */
    public static final List<PortCounter> PER_LANE =
            List.of(XMIT_DATA, RCV_DATA, XMIT_PACKETS, RCV_PACKETS, XMIT_WAIT, MARKED_FECN, RCV_FECN, RCV_BECN);

    private final String attributeName;
    private final String label;

    PortCounter(String attributeName, String label) {
        this.attributeName = attributeName;
        this.label = label;
    }

    public static PortCounter inAttribute(String fieldName) {
        for (PortCounter counter : values()) {
            if (counter.attributeName.equals(fieldName)) {
                return counter;
            }
        }
        throw new IllegalArgumentException("no counter is named " + fieldName);
    }

    public String attributeName() {
        return attributeName;
    }

    public String label() {
        return label;
    }
}
