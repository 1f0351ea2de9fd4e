package muslin.mgmt.ib;

import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.wire.Mtu;
import muslin.wire.PortAddress;
import muslin.wire.ib.PortInfo;

/** What PortInfo, verbs and sysfs say about a port beyond its address and link. */
public final class PortView {
    /** VL0 to VL7. */
    public static final int VL_CODE = 4;

    /** As 4.096 µs × 2^n, about a second: generous, since the fabric shares its cores with its users. */
    public static final int TIMEOUT_CODE = 18;

    private PortView() {}

    public static int capabilities(Node node, EndPort port) {
        return PortInfo.HAS_SL_MAPPING
                | PortInfo.HAS_SYSTEM_GUID
                | PortInfo.HAS_EXTENDED_SPEEDS
                | PortInfo.HAS_CAPABILITIES_2
                | (node instanceof Switch ? 0 : PortInfo.HAS_MIGRATION)
                | (port.hostsManager() ? PortInfo.IS_SM : 0);
    }

    static void renderAddress(Node node, EndPort port, byte[] bytes, int at) {
        PortAddress address = port.address();
        PortInfo.GID_PREFIX.set(bytes, at, address.prefix());
        PortInfo.LID.set(bytes, at, address.lid());
        PortInfo.LMC.set(bytes, at, address.lmc());
        PortInfo.SM_LID.set(bytes, at, address.smLid());
        PortInfo.CAPABILITIES.set(bytes, at, capabilities(node, port));
        PortInfo.CAPABILITIES_2.set(bytes, at, PortInfo.HAS_WIDTH_2X | PortInfo.HAS_HDR | PortInfo.HAS_NDR);
        PortInfo.PKEY_VIOLATIONS.set(bytes, at, address.pkeyViolations());
        PortInfo.QKEY_VIOLATIONS.set(bytes, at, address.qkeyViolations());
        PortInfo.GUID_CAP.set(bytes, at, PortAddress.GIDS);
        PortInfo.SUBNET_TIMEOUT.set(bytes, at, TIMEOUT_CODE);
        PortInfo.RESPONSE_TIME.set(bytes, at, TIMEOUT_CODE);
    }

    /** A port supports its cable's width and 1x, and its speed and all below. */
    static void renderLink(Port link, byte[] bytes, int at) {
        int width = link.rate().widthCode();
        int speed = link.rate().speed().baseCode();
        int extendedSpeed = link.rate().speed().extendedCode();
        PortInfo.WIDTH_ACTIVE.set(bytes, at, width);
        PortInfo.WIDTH_ENABLED.set(bytes, at, width | 1);
        PortInfo.WIDTH_SUPPORTED.set(bytes, at, width | 1);
        PortInfo.SPEED_ACTIVE.set(bytes, at, speed);
        PortInfo.SPEED_ENABLED.set(bytes, at, andBelow(speed));
        PortInfo.SPEED_SUPPORTED.set(bytes, at, andBelow(speed));
        PortInfo.EXTENDED_SPEED_ACTIVE.set(bytes, at, extendedSpeed);
        PortInfo.EXTENDED_SPEED_ENABLED.set(bytes, at, andBelow(extendedSpeed));
        PortInfo.EXTENDED_SPEED_SUPPORTED.set(bytes, at, andBelow(extendedSpeed));
        PortInfo.STATE.set(bytes, at, link.state().code());
        PortInfo.PHYSICAL_STATE.set(bytes, at, link.physicalState());
        PortInfo.LINK_DOWN_DEFAULT.set(bytes, at, Port.PHYSICALLY_POLLING);
        PortInfo.NEIGHBOR_MTU.set(bytes, at, Mtu.MAX_CODE);
        PortInfo.MTU_CAP.set(bytes, at, Mtu.MAX_CODE);
        PortInfo.VL_CAP.set(bytes, at, VL_CODE);
        PortInfo.OPERATIONAL_VLS.set(bytes, at, VL_CODE);
    }

    private static int andBelow(int bit) {
        return Math.max(0, 2 * bit - 1);
    }
}
