package muslin.mgmt.ib;

import java.nio.ByteBuffer;
import muslin.fabric.MulticastTable;
import muslin.fabric.Switch;
import muslin.wire.Mad;
import muslin.wire.PkeyTable;
import muslin.wire.ib.Smp;
import muslin.wire.ib.SwitchInfo;

/** What only a switch has. Each method applies a Set, then writes the attribute over the request's, and returns the status. */
public final class SwitchTables {
    private static final int AT = Agent.AT;
    private static final int GROUPS_IN_BLOCK = 32;
    private static final int PORTS_IN_MASK = 16;

    private SwitchTables() {}

    static int info(Switch relay, byte[] bytes, boolean set) {
        boolean valid = true;
        if (set) {
            valid = relay.setTopLid(SwitchInfo.LINEAR_TOP.get(bytes, AT));
            valid &= relay.multicastTable().setTopLid(SwitchInfo.MULTICAST_TOP.get(bytes, AT));
            relay.setLifetimeCode(SwitchInfo.LIFETIME.get(bytes, AT));
            if (SwitchInfo.PORT_STATE_CHANGE.isSet(bytes, AT)) {
                relay.acknowledgeLinks();
            }
        }
        SubnetAgent.blank(bytes);
        SwitchInfo.LINEAR_CAP.set(bytes, AT, Switch.TABLE_CAPACITY);
        SwitchInfo.LINEAR_TOP.set(bytes, AT, relay.topLid());
        SwitchInfo.MULTICAST_CAP.set(bytes, AT, MulticastTable.CAPACITY);
        SwitchInfo.MULTICAST_TOP.set(bytes, AT, relay.multicastTable().topLid());
        SwitchInfo.DEFAULT_MULTICAST_PORT.set(bytes, AT, Switch.NO_ROUTE);
        SwitchInfo.OTHER_DEFAULT_MULTICAST_PORT.set(bytes, AT, Switch.NO_ROUTE);
        SwitchInfo.LIFETIME.set(bytes, AT, relay.lifetimeCode());
        SwitchInfo.PORT_STATE_CHANGE.set(bytes, AT, relay.linksChanged());
        SwitchInfo.SETS_LANE_MAPS_AT_ONCE.set(bytes, AT, true);
        SwitchInfo.ENFORCEMENT_CAP.set(bytes, AT, PkeyTable.ENTRIES);
        SwitchInfo.CAN_ENFORCE_INBOUND.set(bytes, AT, true);
        SwitchInfo.CAN_ENFORCE_OUTBOUND.set(bytes, AT, true);
        return Agent.status(valid);
    }

    static int linear(Switch relay, int block, byte[] bytes, boolean set) {
        if (block < 0 || block >= Switch.TABLE_CAPACITY / Smp.DATA_BYTES) {
            return Mad.INVALID_VALUE;
        }
        linearBlock(relay, block, bytes, AT, set);
        return Mad.OK;
    }

    /** An entry for a port that does not exist leads nowhere. */
    public static void linearBlock(Switch relay, int block, byte[] bytes, int at, boolean set) {
        for (int i = 0; i < Smp.DATA_BYTES; i++) {
            int lid = block * Smp.DATA_BYTES + i;
            if (set && !relay.setRoute(lid, Byte.toUnsignedInt(bytes[at + i]))) {
                relay.setRoute(lid, Switch.NO_ROUTE);
            }
            bytes[at + i] = (byte) relay.entry(lid);
        }
    }

    /** A block has a mask of 16 ports for each of 32 LIDs. */
    static int multicast(Switch relay, int modifier, ByteBuffer data, boolean set) {
        int firstPort = (modifier >>> 28) * PORTS_IN_MASK;
        int firstLid = MulticastTable.FIRST_LID + (modifier & 0x1FF) * GROUPS_IN_BLOCK;
        if (firstPort > relay.ports().size()) {
            return Mad.INVALID_VALUE;
        }
        for (int i = 0; i < GROUPS_IN_BLOCK; i++) {
            if (set) {
                relay.multicastTable().setMask(firstLid + i, firstPort, PORTS_IN_MASK, data.getChar(2 * i));
            }
            data.putChar((char) relay.multicastTable().mask(firstLid + i, firstPort, PORTS_IN_MASK));
        }
        return Mad.OK;
    }
}
