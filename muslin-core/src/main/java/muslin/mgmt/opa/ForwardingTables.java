package muslin.mgmt.opa;

import java.nio.ByteBuffer;
import muslin.fabric.MulticastTable;
import muslin.fabric.Switch;
import muslin.mgmt.ib.SwitchTables;
import muslin.wire.Mad;
import muslin.wire.PkeyTable;
import muslin.wire.opa.OpaSwitchInfo;

/** What only a switch has. Each method applies a Set, writes the attribute into the reply, and returns the status. */
final class ForwardingTables {
    private static final int BLOCK_BYTES = 64;
    private static final int GROUPS_IN_BLOCK = BLOCK_BYTES / Long.BYTES;
    private static final int LINEAR_BLOCK_BITS = 18;
    private static final int MULTICAST_BLOCK_BITS = 20;
    private static final int MULTICAST_SHIFT = OpaSwitchInfo.FIRST_MULTICAST_LID - MulticastTable.FIRST_LID;

    /** Answers for one block of a table, whose bytes are at an offset of the exchange. */
    private interface BlockAnswer {
        void answer(int block, int at);
    }

    private ForwardingTables() {}

    static int info(Exchange exchange, Switch relay) {
        if (exchange.modifier != 0 || !exchange.holds(OpaSwitchInfo.LAYOUT.bytes())) {
            return Mad.INVALID_VALUE;
        }
        MulticastTable groups = relay.multicastTable();
        boolean valid = true;
        if (exchange.set) {
            int top = OpaSwitchInfo.MULTICAST_TOP.get(exchange.asked, 0);
            valid = relay.setTopLid(OpaSwitchInfo.LINEAR_TOP.get(exchange.asked, 0));
            valid &= groups.setTopLid(top == 0 ? 0 : top - MULTICAST_SHIFT);
            relay.setLifetimeCode(OpaSwitchInfo.LIFETIME.get(exchange.asked, 0));
            if (OpaSwitchInfo.PORT_STATE_CHANGE.isSet(exchange.asked, 0)) {
                relay.acknowledgeLinks();
            }
        }
        byte[] reply = exchange.reply;
        OpaSwitchInfo.LINEAR_CAP.set(reply, 0, Switch.TABLE_CAPACITY);
        OpaSwitchInfo.LINEAR_TOP.set(reply, 0, relay.topLid());
        OpaSwitchInfo.MULTICAST_CAP.set(reply, 0, MulticastTable.CAPACITY);
        OpaSwitchInfo.MULTICAST_TOP.set(reply, 0, groups.topLid() == 0 ? 0 : groups.topLid() + MULTICAST_SHIFT);
        OpaSwitchInfo.LIFETIME.set(reply, 0, relay.lifetimeCode());
        OpaSwitchInfo.PORT_STATE_CHANGE.set(reply, 0, relay.linksChanged());
        OpaSwitchInfo.ENFORCEMENT_CAP.set(reply, 0, PkeyTable.ENTRIES);
        OpaSwitchInfo.ROUTING_SUPPORTED.set(reply, 0, OpaSwitchInfo.LINEAR_ROUTING);
        OpaSwitchInfo.ROUTING_ENABLED.set(reply, 0, OpaSwitchInfo.LINEAR_ROUTING);
        return Exchange.status(valid);
    }

    static int linear(Exchange exchange, Switch relay) {
        return forBlocks(exchange, LINEAR_BLOCK_BITS, Switch.TABLE_CAPACITY / BLOCK_BYTES, (block, at) -> {
            System.arraycopy(exchange.asked, at, exchange.reply, at, BLOCK_BYTES);
            SwitchTables.linearBlock(relay, block, exchange.reply, at, exchange.set);
        });
    }

    /** A block has a mask of 64 ports for each of 8 LIDs. */
    static int multicast(Exchange exchange, Switch relay) {
        int firstPort = (exchange.modifier >> 22 & 3) * Long.SIZE;
        if (firstPort > relay.ports().size()) {
            return Mad.INVALID_VALUE;
        }
        MulticastTable table = relay.multicastTable();
        return forBlocks(
                exchange, MULTICAST_BLOCK_BITS, Math.ceilDiv(MulticastTable.CAPACITY, GROUPS_IN_BLOCK), (block, at) -> {
                    for (int i = 0; i < GROUPS_IN_BLOCK; i++) {
                        int lid = MulticastTable.FIRST_LID + block * GROUPS_IN_BLOCK + i;
                        if (exchange.set) {
                            table.setMask(
                                    lid,
                                    firstPort,
                                    Long.SIZE,
                                    ByteBuffer.wrap(exchange.asked).getLong(at + i * Long.BYTES));
                        }
                        ByteBuffer.wrap(exchange.reply)
                                .putLong(at + i * Long.BYTES, table.mask(lid, firstPort, Long.SIZE));
                    }
                });
    }

    /** The modifier ends in the first block's number. With the bit above that, a Set is for all blocks from there on. */
    private static int forBlocks(Exchange exchange, int numberBits, int capacity, BlockAnswer each) {
        int first = exchange.modifier & ((1 << numberBits) - 1);
        boolean toAll = exchange.set && (exchange.modifier >> numberBits & 1) != 0;
        int count = exchange.count();
        if (count == 0 || first + count > capacity || (toAll && count > 1) || !exchange.holds(count * BLOCK_BYTES)) {
            return Mad.INVALID_VALUE;
        }
        for (int block = toAll ? capacity - 1 : first + count - 1; block >= first; block--) {
            each.answer(block, toAll ? 0 : (block - first) * BLOCK_BYTES);
        }
        return Mad.OK;
    }
}
