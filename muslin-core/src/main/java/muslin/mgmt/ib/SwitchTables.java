package muslin.mgmt.ib;

import java.nio.ByteBuffer;
import java.util.BitSet;
import muslin.fabric.MulticastTable;
import muslin.fabric.Switch;
import muslin.wire.Mad;
import muslin.wire.PkeyTable;
import muslin.wire.ib.Smp;
import muslin.wire.ib.SwitchInfo;

/** What only a switch has. Each method applies a Set, then writes the attribute over the request's, and returns the status. */
final class SwitchTables {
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

    /** An entry for a port that does not exist leads nowhere. */
    static int linear(Switch relay, int block, byte[] bytes, boolean set) {
        if (block < 0 || block >= Switch.TABLE_CAPACITY / Smp.DATA_BYTES) {
            return Mad.INVALID_VALUE;
        }
        for (int i = 0; i < Smp.DATA_BYTES; i++) {
            int lid = block * Smp.DATA_BYTES + i;
            if (set && !relay.setRoute(lid, Byte.toUnsignedInt(bytes[AT + i]))) {
                relay.setRoute(lid, Switch.NO_ROUTE);
            }
            bytes[AT + i] = (byte) relay.entry(lid);
        }
        return Mad.OK;
    }

    /** A block has a mask of 16 ports for each of 32 LIDs. The bits of ports that do not exist are ignored. */
    static int multicast(Switch relay, int modifier, ByteBuffer data, boolean set) {
        int firstPort = (modifier >>> 28) * PORTS_IN_MASK;
        int firstLid = MulticastTable.FIRST_LID + (modifier & 0x1FF) * GROUPS_IN_BLOCK;
        int ports = Math.min(PORTS_IN_MASK, relay.ports().size() + 1 - firstPort);
        if (ports <= 0) {
            return Mad.INVALID_VALUE;
        }
        for (int i = 0; i < GROUPS_IN_BLOCK; i++) {
            if (set) {
                BitSet members = relay.multicastTable().ports(firstLid + i);
                for (int bit = 0; bit < ports; bit++) {
                    members.set(firstPort + bit, (data.getChar(2 * i) >> bit & 1) != 0);
                }
                relay.setMulticastPorts(firstLid + i, members);
            }
            long[] mask = relay.multicastTable()
                    .ports(firstLid + i)
                    .get(firstPort, firstPort + ports)
                    .toLongArray();
            data.putChar(mask.length == 0 ? 0 : (char) mask[0]);
        }
        return Mad.OK;
    }
}
