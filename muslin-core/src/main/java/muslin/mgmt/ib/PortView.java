package muslin.mgmt.ib;

import muslin.fabric.Arbiter;
import muslin.fabric.EndPort;
import muslin.fabric.LinkChoices;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortRules;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.mgmt.HeadLife;
import muslin.wire.Mtu;
import muslin.wire.PortAddress;
import muslin.wire.ib.PortInfo;

/** What PortInfo, verbs and sysfs say about a port. */
public final class PortView {
    /** VL0 to VL7. */
    public static final int VL_CODE = 4;

    /** As 4.096 µs × 2^n, about a second: generous, since the fabric shares its cores with its users. */
    public static final int TIMEOUT_CODE = 18;

    static final int CAPABILITIES_2 =
            PortInfo.HAS_PORT_INFO_EXTENDED | PortInfo.HAS_WIDTH_2X | PortInfo.HAS_HDR | PortInfo.HAS_NDR;

    private PortView() {}

    public static int capabilities(Node node, EndPort port) {
        return PortInfo.HAS_TRAPS
                | PortInfo.HAS_SL_MAPPING
                | PortInfo.HAS_LED
                | PortInfo.HAS_SYSTEM_GUID
                | PortInfo.HAS_EXTENDED_SPEEDS
                | PortInfo.HAS_CAPABILITIES_2
                | PortInfo.HAS_CAPABILITY_TRAP
                | (node instanceof Switch
                        ? PortInfo.HAS_SWITCH_PKEY_TRAP | PortInfo.HAS_MULTICAST_TOP
                        : PortInfo.HAS_MIGRATION | PortInfo.HAS_CONNECTION_MANAGER | PortInfo.HAS_CLIENT_REREGISTER)
                | (port.hostsManager() ? PortInfo.IS_SM : 0);
    }

    /** Whether the port has LIDs: an adapter's, or a switch's port 0. */
    public static boolean isEndPort(Port port) {
        return port.number() == 0 || !(port.node() instanceof Switch);
    }

    /** Writes PortInfo into blank bytes, but for the M_Key and the port that the request came in by. */
    static void render(Port port, byte[] bytes, int at) {
        if (isEndPort(port)) {
            renderAddress(port.node(), port.endPort(), bytes, at);
        }
        // Port 0 has no link, but managers take the rate of paths to the switch from it.
        boolean own = port.number() == 0;
        renderRate(own ? port.node().port(1) : port, bytes, at);
        PortInfo.STATE.set(bytes, at, (own ? PortState.ACTIVE : port.state()).code());
        PortInfo.PHYSICAL_STATE.set(bytes, at, own ? Port.PHYSICALLY_UP : port.physicalState());
        PortInfo.LINK_DOWN_DEFAULT.set(bytes, at, Port.PHYSICALLY_POLLING);
        renderLanes(port, bytes, at);
    }

    private static void renderAddress(Node node, EndPort port, byte[] bytes, int at) {
        PortAddress address = port.address();
        PortInfo.GID_PREFIX.set(bytes, at, address.prefix());
        PortInfo.LID.set(bytes, at, address.lid());
        PortInfo.LMC.set(bytes, at, address.lmc());
        PortInfo.SM_LID.set(bytes, at, address.smLid());
        PortInfo.SM_SL.set(bytes, at, address.smSl());
        PortInfo.CAPABILITIES.set(bytes, at, capabilities(node, port));
        PortInfo.CAPABILITIES_2.set(bytes, at, CAPABILITIES_2);
        PortInfo.M_KEY_LEASE.set(bytes, at, port.managementKey().leaseSeconds());
        PortInfo.M_KEY_PROTECTION.set(bytes, at, port.managementKey().protection());
        PortInfo.M_KEY_VIOLATIONS.set(bytes, at, port.managementKey().violations());
        PortInfo.PKEY_VIOLATIONS.set(bytes, at, address.pkeyViolations());
        PortInfo.QKEY_VIOLATIONS.set(bytes, at, address.qkeyViolations());
        PortInfo.GUID_CAP.set(bytes, at, PortAddress.GIDS);
        PortInfo.SUBNET_TIMEOUT.set(bytes, at, address.subnetTimeout());
        PortInfo.RESPONSE_TIME.set(bytes, at, TIMEOUT_CODE);
    }

    private static void renderRate(Port port, byte[] bytes, int at) {
        LinkChoices choices = port.choices();
        PortInfo.WIDTH_ACTIVE.set(bytes, at, port.rate().widthCode());
        PortInfo.WIDTH_ENABLED.set(bytes, at, choices.widths());
        PortInfo.WIDTH_SUPPORTED.set(bytes, at, choices.supportedWidths());
        PortInfo.SPEED_ACTIVE.set(bytes, at, port.rate().speed().baseCode());
        PortInfo.SPEED_ENABLED.set(bytes, at, choices.speeds());
        PortInfo.SPEED_SUPPORTED.set(bytes, at, choices.supportedSpeeds());
        boolean switchedOff = choices.extendedSpeeds() == 0 && choices.supportedExtendedSpeeds() != 0;
        PortInfo.EXTENDED_SPEED_ACTIVE.set(bytes, at, port.rate().speed().extendedCode());
        PortInfo.EXTENDED_SPEED_ENABLED.set(
                bytes, at, switchedOff ? PortInfo.NO_EXTENDED_SPEEDS : choices.extendedSpeeds());
        PortInfo.EXTENDED_SPEED_SUPPORTED.set(bytes, at, choices.supportedExtendedSpeeds());
    }

    private static void renderLanes(Port port, byte[] bytes, int at) {
        PortRules rules = port.rules();
        PortInfo.NEIGHBOR_MTU.set(bytes, at, Math.min(rules.mtuCode(), Mtu.MAX_CODE));
        PortInfo.MTU_CAP.set(bytes, at, Mtu.MAX_CODE);
        PortInfo.VL_CAP.set(bytes, at, VL_CODE);
        PortInfo.OPERATIONAL_VLS.set(bytes, at, operationalCode(port));
        PortInfo.HIGH_LIMIT.set(bytes, at, port.highLimit());
        PortInfo.HIGH_TABLE_CAP.set(bytes, at, Arbiter.ENTRIES);
        PortInfo.LOW_TABLE_CAP.set(bytes, at, Arbiter.ENTRIES);
        PortInfo.STALL_COUNT.set(bytes, at, rules.stallCount(0));
        PortInfo.HEAD_LIFE.set(bytes, at, HeadLife.code(port, 0));
        PortInfo.ENFORCES_INBOUND.set(bytes, at, rules.checksInbound());
        PortInfo.ENFORCES_OUTBOUND.set(bytes, at, rules.checksOutbound());
        PortInfo.ERROR_THRESHOLD.set(bytes, at, rules.errorThreshold());
        PortInfo.OVERRUN_THRESHOLD.set(bytes, at, rules.overrunThreshold());
    }

    /** Code n stands for 2^(n-1) lanes. */
    static int operationalCode(Port port) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(port.laneMap().operationalLanes());
    }
}
