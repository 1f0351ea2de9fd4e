package muslin.mgmt.opa;

import java.util.List;
import java.util.stream.IntStream;
import muslin.adapter.AdapterPort;
import muslin.bits.Field;
import muslin.fabric.Arbiter;
import muslin.fabric.BufferShares;
import muslin.fabric.EndPort;
import muslin.fabric.Handshake;
import muslin.fabric.LinkChoices;
import muslin.fabric.Port;
import muslin.fabric.PortRules;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.mgmt.HeadLife;
import muslin.mgmt.ib.PortView;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.PortAddress;
import muslin.wire.ib.PortInfo;
import muslin.wire.ib.Smp;
import muslin.wire.opa.OpaPortInfo;
import muslin.wire.opa.OpaPortInfo.States;

/** Writes a port's PortInfo into blank bytes, but for what depends on the request. */
public final class OpaPortView {
    /** The buffer has a shared part. */
    static final int CAPABILITIES_3 = 1 << 3;

    /** The data lanes, and then VL15. */
    public static final List<Integer> LANES = List.of(0, 1, 2, 3, 4, 5, 6, 7, Lrh.MANAGEMENT_VL);

    /** It has no cable to ask for its data. */
    private static final int VARIABLE_PORT = 3;

    /** Each is supported, enabled and active: Omni-Path itself, and a CRC of 16 bits. */
    private static final int LINK_MODE = 0x1084;

    private static final int CRC_MODE = 0x0222;

    /** The format with InfiniBand's headers, and LIDs of 16 bits. */
    private static final int FORMAT_9B = 2;

    /** 8 × 2^n bytes. */
    private static final int UNIT_OF_64_BYTES = 3;

    /** In units of 128 bytes. The manager sizes buffers by them. */
    private static final int REPLAY_DEPTH = 128;

    private static final int WIRE_DEPTH = 2;

    private final Port port;
    private final IdleSettings idle;
    private final byte[] bytes;
    private final int at;

    OpaPortView(Port port, IdleSettings idle, byte[] bytes, int at) {
        this.port = port;
        this.idle = idle;
        this.bytes = bytes;
        this.at = at;
    }

    public static int capabilities(EndPort port) {
        return PortInfo.HAS_CAPABILITY_TRAP
                | (port instanceof AdapterPort ? PortInfo.HAS_MIGRATION | PortInfo.HAS_CONNECTION_MANAGER : 0)
                | (port.hostsManager() ? PortInfo.IS_SM : 0);
    }

    public static int physicalState(Port port) {
        int state = port.number() == 0 ? Port.PHYSICALLY_UP : port.physicalState();
        return state == Port.PHYSICALLY_POLLING && port.peer() == null ? States.PHYSICALLY_OFFLINE : state;
    }

    /** Bit n - 1 stands for n lanes. */
    static int widthBit(int lanes) {
        return 1 << (lanes - 1);
    }

    /** After any downgrade, and 0 if the link is down. */
    static int presentWidth(Port port) {
        return port.state() == PortState.DOWN ? 0 : widthBit(port.rate().width());
    }

    private static int widthBits(int choices) {
        return IntStream.rangeClosed(1, 4)
                .filter(lanes -> (choices & LinkChoices.widthCode(lanes)) != 0)
                .map(OpaPortView::widthBit)
                .sum();
    }

    private void put(Field field, int value) {
        field.set(bytes, at, value);
    }

    private void put(Field field, boolean value) {
        field.set(bytes, at, value);
    }

    void render() {
        if (PortView.isEndPort(port)) {
            renderAddress(port.endPort());
        }
        renderStates(port, idle, bytes, at + OpaPortInfo.STATES_AT);
        renderLink();
        renderNeighbor();
        renderLanes();
        for (Field setting : IdleSettings.inPortInfo(port)) {
            put(setting, idle.get(port, setting));
        }
    }

    private void renderAddress(EndPort end) {
        PortAddress address = end.address();
        OpaPortInfo.GID_PREFIX.set(bytes, at, address.prefix());
        put(OpaPortInfo.LID, address.lid());
        put(OpaPortInfo.LMC, address.lmc());
        put(OpaPortInfo.SM_LID, address.smLid());
        put(OpaPortInfo.SM_SL, address.smSl());
        put(OpaPortInfo.SA_QPN, Mad.GENERAL_QPN);
        put(OpaPortInfo.CAPABILITIES, capabilities(end));
        put(OpaPortInfo.M_KEY_LEASE, end.managementKey().leaseSeconds());
        put(OpaPortInfo.M_KEY_PROTECTION, end.managementKey().protection());
        put(OpaPortInfo.M_KEY_VIOLATIONS, end.managementKey().violations());
        put(OpaPortInfo.PKEY_VIOLATIONS, address.pkeyViolations());
        put(OpaPortInfo.QKEY_VIOLATIONS, address.qkeyViolations());
        put(OpaPortInfo.SUBNET_TIMEOUT, address.subnetTimeout());
        put(OpaPortInfo.RESPONSE_TIME, PortView.TIMEOUT_CODE);
        if (end instanceof AdapterPort host) {
            put(OpaPortInfo.BOUNCES_ON_OVERRUN, host.receivePath().bouncesOnOverflow());
        }
    }

    static void renderStates(Port port, IdleSettings idle, byte[] bytes, int at) {
        int physical = physicalState(port);
        States.LOGICAL.set(bytes, at, port.state().code());
        States.PHYSICAL.set(bytes, at, physical);
        States.OFFLINE_REASON.set(
                bytes,
                at,
                switch (physical) {
                    case States.PHYSICALLY_OFFLINE -> States.NO_CABLE;
                    case Port.PHYSICALLY_DISABLED -> States.DISABLED_BY_MANAGER;
                    default -> 0;
                });
        States.NEIGHBOR_NORMAL.set(bytes, at, port.handshake().isNeighborNormal());
        States.CONFIGURATION_STARTED.set(bytes, at, port.handshake().isConfigurationStarted());
        States.LED_IS_ON.set(bytes, at, idle.get(port, Smp.LED_IS_ON));
    }

    /** The model's codes of extended speeds are Omni-Path's codes too. */
    private void renderLink() {
        LinkChoices choices = port.choices();
        Handshake handshake = port.handshake();
        boolean up = port.state() != PortState.DOWN;
        put(OpaPortInfo.PORT_TYPE, VARIABLE_PORT);
        put(OpaPortInfo.SPEED_SUPPORTED, choices.supportedExtendedSpeeds());
        put(OpaPortInfo.SPEED_ENABLED, choices.extendedSpeeds());
        put(OpaPortInfo.SPEED_ACTIVE, up ? Math.max(1, port.rate().speed().extendedCode()) : 0);
        put(OpaPortInfo.WIDTH_SUPPORTED, widthBits(choices.supportedWidths()));
        put(OpaPortInfo.WIDTH_ENABLED, widthBits(choices.widths()));
        put(OpaPortInfo.WIDTH_ACTIVE, up ? widthBit(handshake.trainedWidth()) : 0);
        put(OpaPortInfo.DOWNGRADE_SUPPORTED, Handshake.ALL_WIDTHS);
        put(OpaPortInfo.DOWNGRADE_ENABLED, handshake.downgrades());
        put(OpaPortInfo.SENDING_WIDTH, presentWidth(port));
        put(OpaPortInfo.RECEIVING_WIDTH, presentWidth(port));
        put(OpaPortInfo.LINK_MODE, LINK_MODE);
        put(OpaPortInfo.CRC_MODE, CRC_MODE);
        put(OpaPortInfo.FORMATS_SUPPORTED, FORMAT_9B);
        put(OpaPortInfo.FORMATS_ENABLED, FORMAT_9B);
        put(OpaPortInfo.INIT_REASON, handshake.initReason());
        put(OpaPortInfo.DOWN_REASON, handshake.downReason());
        put(OpaPortInfo.NEIGHBOR_DOWN_REASON, handshake.neighborDownReason());
    }

    /** Every host may manage the fabric. */
    private void renderNeighbor() {
        Port peer = port.peer();
        if (peer != null && port.state() != PortState.DOWN) {
            OpaPortInfo.NEIGHBOR_GUID.set(bytes, at, peer.node().guid());
            put(OpaPortInfo.NEIGHBOR_PORT, peer.number());
            put(OpaPortInfo.NEIGHBOR_IS_SWITCH, peer.node() instanceof Switch);
        }
        put(OpaPortInfo.MANAGEMENT_ALLOWED, true);
    }

    private void renderLanes() {
        PortRules rules = port.rules();
        boolean inSwitch = port.node() instanceof Switch;
        put(OpaPortInfo.VL_CAP, Port.DATA_LANES);
        put(OpaPortInfo.OPERATIONAL_VLS, port.laneMap().operationalLanes());
        put(OpaPortInfo.HIGH_LIMIT, port.highLimit());
        put(OpaPortInfo.HIGH_TABLE_CAP, Arbiter.ENTRIES);
        put(OpaPortInfo.LOW_TABLE_CAP, Arbiter.ENTRIES);
        put(OpaPortInfo.MTU_CAP, port.layer().mtuCap());
        put(OpaPortInfo.ENFORCES_INBOUND, !inSwitch || rules.checksInbound());
        put(OpaPortInfo.ENFORCES_OUTBOUND, rules.checksOutbound());
        put(OpaPortInfo.CAPABILITIES_3, CAPABILITIES_3);
        put(OpaPortInfo.BUFFER_SPACE, BufferShares.TOTAL_BLOCKS);
        put(OpaPortInfo.BUFFER_UNIT, UNIT_OF_64_BYTES);
        put(OpaPortInfo.VL15_BUFFER, BufferShares.MANAGEMENT_BLOCKS);
        put(OpaPortInfo.REPLAY_DEPTH, REPLAY_DEPTH);
        put(OpaPortInfo.WIRE_DEPTH, WIRE_DEPTH);
        for (int vl : LANES) {
            put(OpaPortInfo.MTUS.get(vl), rules.mtuCode(vl));
            if (inSwitch) {
                put(OpaPortInfo.STALL_COUNTS.get(vl), rules.stallCount(vl));
                put(OpaPortInfo.HEAD_LIVES.get(vl), HeadLife.code(port, vl));
            }
        }
    }
}
