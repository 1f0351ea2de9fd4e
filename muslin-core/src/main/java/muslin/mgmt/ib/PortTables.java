package muslin.mgmt.ib;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import muslin.fabric.Arbiter;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.wire.Mad;
import muslin.wire.PkeyTable;
import muslin.wire.PortAddress;
import muslin.wire.ib.Smp;

/** The tables of a port. Each method applies a Set, then writes the table over the request's, and returns the status. */
public final class PortTables {
    private static final int LOW_TABLE = 1;
    private static final int HIGH_TABLE = 3;
    private static final int ALL_OUTPUTS = 1 << 16;
    private static final int ALL_INPUTS = 1 << 17;

    private PortTables() {}

    /** The first GUID cannot be changed. */
    static int guids(PortAddress address, int block, ByteBuffer data, boolean set) {
        if (block != 0) {
            return Mad.INVALID_VALUE;
        }
        for (int index = 0; index < Smp.DATA_BYTES / Long.BYTES; index++) {
            if (set) {
                address.setAlias(index, data.getLong(index * Long.BYTES));
            }
            data.putLong(index < PortAddress.GIDS ? address.guid(index) : 0);
        }
        return Mad.OK;
    }

    /** One block holds the whole table. */
    public static int pkeys(Port port, int block, ByteBuffer data, boolean set) {
        if (block != 0) {
            return Mad.INVALID_VALUE;
        }
        PortAddress address = PortView.isEndPort(port) ? port.endPort().address() : null;
        if (set) {
            int[] keys = new int[PkeyTable.ENTRIES];
            Arrays.setAll(keys, index -> data.getChar(index * Character.BYTES));
            if (address == null) {
                port.rules().partitions().set(keys);
            } else {
                address.setPkeys(keys);
            }
        }
        for (int index = 0; index < PkeyTable.ENTRIES; index++) {
            data.putChar((char) (address == null ? port.rules().partitions().get(index) : address.pkey(index)));
        }
        return Mad.OK;
    }

    static int laneMap(Port port, int input, ByteBuffer data, boolean set) {
        if (set) {
            port.laneMap().setTable(input, data.getLong(0));
        }
        data.putLong(port.laneMap().table(input)).put(new byte[data.remaining()]);
        return Mad.OK;
    }

    /** A switch has a table for each pair of ports, and a Set may name all inputs or all outputs. */
    static int laneMaps(Switch relay, int modifier, ByteBuffer data, boolean set) {
        int last = relay.ports().size();
        boolean allInputs = set && (modifier & ALL_INPUTS) != 0;
        boolean allOutputs = set && (modifier & ALL_OUTPUTS) != 0;
        int input = allInputs ? last : modifier >> 8 & 0xFF;
        int output = allOutputs ? last : modifier & 0xFF;
        if (input > last || output > last) {
            return Mad.INVALID_VALUE;
        }
        for (int out = allOutputs ? 0 : output; out <= output; out++) {
            Port port = out == 0 ? relay.ownPort() : relay.port(out);
            for (int in = input; in >= (allInputs ? 0 : input); in--) {
                laneMap(port, in, data.rewind(), set);
            }
        }
        return Mad.OK;
    }

    static int arbitration(Port port, int part, ByteBuffer data, boolean set) {
        if (part != LOW_TABLE && part != HIGH_TABLE) {
            return Mad.INVALID_VALUE;
        }
        return arbitration(port, part == HIGH_TABLE, data, set);
    }

    public static int arbitration(Port port, boolean high, ByteBuffer data, boolean set) {
        if (set) {
            List<Arbiter.Entry> entries = IntStream.range(0, Arbiter.ENTRIES)
                    .mapToObj(i -> new Arbiter.Entry(data.get(2 * i) & 0xF, Byte.toUnsignedInt(data.get(2 * i + 1))))
                    .toList();
            port.arbiter().setTable(high, entries);
        }
        for (Arbiter.Entry entry : port.arbiter().table(high)) {
            data.put((byte) entry.vl()).put((byte) entry.weight());
        }
        data.put(new byte[data.remaining()]);
        return Mad.OK;
    }
}
