package muslin.mgmt.ib;

import java.util.stream.Stream;
import muslin.bits.Field;
import muslin.fabric.EndPort;
import muslin.fabric.LinkChoices;
import muslin.fabric.Port;
import muslin.fabric.PortRules;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.mgmt.HeadLife;
import muslin.wire.Mad;
import muslin.wire.PortAddress;
import muslin.wire.ib.PortInfo;

/** Applies a Set of PortInfo. Each valid field takes effect, even if another is not valid. */
record PortInfoSet(Port port, Mad request) {
    /** Whether all were valid. */
    boolean apply() {
        boolean valid = !PortView.isEndPort(port) || setAddress(port.endPort());
        if (port.number() != 0) {
            valid &= setChoices();
            valid &= setLanes();
            valid &= setState();
        }
        return valid;
    }

    private int get(Field field) {
        return field.get(request.bytes(), Agent.AT);
    }

    private boolean setAddress(EndPort end) {
        PortAddress address = end.address();
        end.managementKey()
                .set(
                        PortInfo.M_KEY.get(request.bytes(), Agent.AT),
                        get(PortInfo.M_KEY_PROTECTION),
                        get(PortInfo.M_KEY_LEASE));
        end.clearViolations(
                get(PortInfo.M_KEY_VIOLATIONS) == 0,
                get(PortInfo.PKEY_VIOLATIONS) == 0,
                get(PortInfo.QKEY_VIOLATIONS) == 0);
        address.setSubnetTimeout(get(PortInfo.SUBNET_TIMEOUT));
        address.setSmSl(get(PortInfo.SM_SL));
        boolean valid = address.assign(
                PortInfo.GID_PREFIX.get(request.bytes(), Agent.AT),
                get(PortInfo.LID),
                get(PortInfo.LMC),
                get(PortInfo.SM_LID));
        if (get(PortInfo.CLIENT_REREGISTER) != 0) {
            address.askToReregister();
        }
        return valid;
    }

    private boolean setChoices() {
        LinkChoices choices = port.choices();
        return choices.enable(
                chosen(PortInfo.WIDTH_ENABLED, choices.widths(), choices.supportedWidths()),
                chosen(PortInfo.SPEED_ENABLED, choices.speeds(), choices.supportedSpeeds()),
                get(PortInfo.EXTENDED_SPEED_ENABLED) == PortInfo.NO_EXTENDED_SPEEDS
                        ? 0
                        : chosen(
                                PortInfo.EXTENDED_SPEED_ENABLED,
                                choices.extendedSpeeds(),
                                choices.supportedExtendedSpeeds()));
    }

    /** A field of all ones asks for all that is supported. */
    private int chosen(Field field, int present, int supported) {
        int value = get(field);
        if (value == PortInfo.NO_CHANGE) {
            return present;
        }
        return value == (1 << field.width()) - 1 ? supported : value;
    }

    /** A code that is only written back leaves the model's finer value alone, such as three lanes. */
    private boolean setLanes() {
        PortRules rules = port.rules();
        rules.setThresholds(get(PortInfo.ERROR_THRESHOLD), get(PortInfo.OVERRUN_THRESHOLD));
        if (get(PortInfo.HIGH_LIMIT) != port.highLimit()) {
            port.arbiter().setHighLimit(get(PortInfo.HIGH_LIMIT));
        }
        if (port.node() instanceof Switch) {
            rules.checkPartitions(get(PortInfo.ENFORCES_INBOUND) != 0, get(PortInfo.ENFORCES_OUTBOUND) != 0);
            rules.setStallCount(get(PortInfo.STALL_COUNT));
            for (int vl = 0; vl < Port.LANES; vl++) {
                HeadLife.set(port, vl, get(PortInfo.HEAD_LIFE));
            }
        }
        int lanes = get(PortInfo.OPERATIONAL_VLS);
        boolean valid = lanes == PortInfo.NO_CHANGE
                || lanes == PortView.operationalCode(port)
                || port.laneMap().setOperationalLanes(1 << (lanes - 1));
        return rules.setMtuCode(get(PortInfo.NEIGHBOR_MTU)) && valid;
    }

    /** No port sleeps, and a physical change goes only with the logical state Down or with none. */
    private boolean setState() {
        int logical = get(PortInfo.STATE);
        int physical = get(PortInfo.PHYSICAL_STATE);
        int whenDown = get(PortInfo.LINK_DOWN_DEFAULT);
        if (whenDown != PortInfo.NO_CHANGE && whenDown != Port.PHYSICALLY_POLLING) {
            return false;
        }
        if (logical > PortState.DOWN.code()) {
            return physical == PortInfo.NO_CHANGE && advanceTo(logical);
        }
        if (physical == Port.PHYSICALLY_DISABLED) {
            port.disable();
        } else if (physical == Port.PHYSICALLY_POLLING) {
            port.enable();
        } else if (physical != PortInfo.NO_CHANGE) {
            return false;
        } else if (logical == PortState.DOWN.code()) {
            port.retrain();
        }
        return true;
    }

    private boolean advanceTo(int code) {
        return Stream.of(PortState.ARMED, PortState.ACTIVE)
                .anyMatch(next -> next.code() == code && (next == port.state() || port.advanceTo(next)));
    }
}
