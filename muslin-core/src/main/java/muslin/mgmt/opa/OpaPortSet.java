package muslin.mgmt.opa;

import java.util.stream.IntStream;
import muslin.adapter.AdapterPort;
import muslin.bits.Field;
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
import muslin.wire.Mtu;
import muslin.wire.PortAddress;
import muslin.wire.opa.OpaPortInfo;

/** Applies a Set of PortInfo. Each valid field takes effect, even if another is not valid. */
@SuppressWarnings("ArrayRecordComponent") // It lives for one call.
record OpaPortSet(Port port, IdleSettings idle, byte[] asked, int at) {
    private static final int LID_BITS = 24;
    private static final int LEAST_MANAGEMENT_MTU = Mtu.codeOf(Mad.LONGEST_BYTES);

    /** Whether all were valid. Only a LID that no packet has room for refuses the whole. */
    boolean apply() {
        boolean hasAddress = PortView.isEndPort(port);
        if (hasAddress && (get(OpaPortInfo.LID) | get(OpaPortInfo.SM_LID)) >>> LID_BITS != 0) {
            return false;
        }
        boolean valid = !hasAddress || setAddress(port.endPort());
        for (Field setting : IdleSettings.inPortInfo(port)) {
            idle.put(port, setting, get(setting));
        }
        valid &= setLanes();
        valid &= setLink();
        return setStates(port, asked, at + OpaPortInfo.STATES_AT) && valid;
    }

    private int get(Field field) {
        return field.get(asked, at);
    }

    private boolean setAddress(EndPort end) {
        PortAddress address = end.address();
        end.managementKey()
                .set(OpaPortInfo.M_KEY.get(asked, at), get(OpaPortInfo.M_KEY_PROTECTION), get(OpaPortInfo.M_KEY_LEASE));
        end.clearViolations(
                get(OpaPortInfo.M_KEY_VIOLATIONS) == 0,
                get(OpaPortInfo.PKEY_VIOLATIONS) == 0,
                get(OpaPortInfo.QKEY_VIOLATIONS) == 0);
        address.setSubnetTimeout(get(OpaPortInfo.SUBNET_TIMEOUT));
        address.setSmSl(get(OpaPortInfo.SM_SL));
        address.setPrefix(OpaPortInfo.GID_PREFIX.get(asked, at));
        boolean valid = mayHave(OpaPortInfo.LID) && address.setLids(get(OpaPortInfo.LID), get(OpaPortInfo.LMC));
        valid &= mayHave(OpaPortInfo.SM_LID) && address.setSmLid(get(OpaPortInfo.SM_LID));
        if (get(OpaPortInfo.CLIENT_REREGISTER) != 0) {
            address.askToReregister();
        }
        if (end instanceof AdapterPort host) {
            host.receivePath().setBouncesOnOverflow(get(OpaPortInfo.BOUNCES_ON_OVERRUN) != 0);
        }
        return valid;
    }

    /** A port may be without a LID until it is armed. */
    private boolean mayHave(Field lid) {
        return get(lid) != 0 || port.state().compareTo(PortState.INIT) <= 0;
    }

    private boolean setLanes() {
        PortRules rules = port.rules();
        if (get(OpaPortInfo.HIGH_LIMIT) != port.highLimit()) {
            port.arbiter().setHighLimit(get(OpaPortInfo.HIGH_LIMIT));
        }
        if (port.node() instanceof Switch) {
            rules.checkPartitions(get(OpaPortInfo.ENFORCES_INBOUND) != 0, get(OpaPortInfo.ENFORCES_OUTBOUND) != 0);
            for (int vl : OpaPortView.LANES) {
                rules.setStallCount(vl, get(OpaPortInfo.STALL_COUNTS.get(vl)));
                HeadLife.set(port, vl, get(OpaPortInfo.HEAD_LIVES.get(vl)));
            }
        }
        int lanes = get(OpaPortInfo.OPERATIONAL_VLS);
        boolean valid = lanes == OpaPortInfo.NO_CHANGE || port.laneMap().setOperationalLanes(lanes);
        for (int vl = 0; vl < Port.DATA_LANES; vl++) {
            valid &= rules.setMtuCode(vl, get(OpaPortInfo.MTUS.get(vl)));
        }
        int management = get(OpaPortInfo.MTUS.get(Lrh.MANAGEMENT_VL));
        rules.setMtuCode(
                Lrh.MANAGEMENT_VL,
                management > port.layer().mtuCap() ? LEAST_MANAGEMENT_MTU : Math.max(management, LEAST_MANAGEMENT_MTU));
        return valid;
    }

    private boolean setLink() {
        Handshake handshake = port.handshake();
        handshake.forgetReasons(get(OpaPortInfo.DOWN_REASON) == 0, get(OpaPortInfo.NEIGHBOR_DOWN_REASON) == 0);
        if (get(OpaPortInfo.INIT_REASON) != OpaPortInfo.NO_CHANGE) {
            handshake.setInitReason(get(OpaPortInfo.INIT_REASON));
        }
        LinkChoices choices = port.choices();
        int widths = get(OpaPortInfo.WIDTH_ENABLED);
        int speeds = get(OpaPortInfo.SPEED_ENABLED);
        int downgrades = get(OpaPortInfo.DOWNGRADE_ENABLED);
        boolean valid = widths == OpaPortInfo.NO_CHANGE
                || (widths <= Handshake.ALL_WIDTHS
                        && choices.enable(widthCodes(widths), choices.speeds(), choices.extendedSpeeds()));
        valid &= speeds == OpaPortInfo.NO_CHANGE || choices.enable(choices.widths(), choices.speeds(), speeds);
        return (downgrades == OpaPortInfo.NO_CHANGE || handshake.enableDowngrades(downgrades)) && valid;
    }

    private static int widthCodes(int bits) {
        return IntStream.rangeClosed(1, 4)
                .filter(lanes -> (bits & OpaPortView.widthBit(lanes)) != 0)
                .map(LinkChoices::widthCode)
                .sum();
    }

    /** A physical change goes only with the logical state Down or with none. */
    static boolean setStates(Port port, byte[] asked, int at) {
        int logical = OpaPortInfo.States.LOGICAL.get(asked, at);
        int physical = OpaPortInfo.States.PHYSICAL.get(asked, at);
        if (logical > PortState.DOWN.code()) {
            boolean stays = physical == OpaPortInfo.NO_CHANGE || physical == OpaPortView.physicalState(port);
            return stays
                    && logical <= PortState.ACTIVE.code()
                    && (logical == port.state().code() || port.handshake().advanceTo(PortState.values()[logical - 1]));
        }
        if (physical == Port.PHYSICALLY_DISABLED) {
            port.handshake().announceDown(Handshake.DISABLED_BY_MANAGER);
            port.disable();
        } else if (physical == Port.PHYSICALLY_POLLING) {
            port.handshake().announceDown(Handshake.BOUNCED_BY_MANAGER);
            port.enable();
        } else if (physical != OpaPortInfo.NO_CHANGE) {
            return physical == OpaPortView.physicalState(port);
        } else if (logical == PortState.DOWN.code()) {
            port.handshake().announceDown(Handshake.BOUNCED_BY_MANAGER);
            port.retrain();
        }
        return true;
    }
}
