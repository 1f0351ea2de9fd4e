package muslin.mgmt.opa;

import java.nio.ByteBuffer;
import java.util.Objects;
import muslin.fabric.BufferShares;
import muslin.fabric.Channels;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.mgmt.ib.PortTables;
import muslin.wire.Mad;
import muslin.wire.Pkey;
import muslin.wire.PkeyTable;
import muslin.wire.opa.OpaSmp;

/** The tables of a port. Each method applies a Set, writes the table into the reply, and returns the status. */
final class LaneTables {
    private static final int LOW_SECTION = 0;
    private static final int HIGH_SECTION = 1;
    private static final int LAST_SECTION = 3;
    private static final int SECTION_BYTES = 256;
    private static final int ALL_OUTPUTS = 1 << 16;
    private static final int ALL_INPUTS = 1 << 17;

    private LaneTables() {}

    /** One block holds the whole table. A host must keep the key by which it reaches its own agents. */
    static int pkeys(Exchange exchange) {
        Port port = exchange.port(exchange.modifier >> 16 & 0xFF);
        int bytes = PkeyTable.ENTRIES * Character.BYTES;
        if (port == null || exchange.count() != 1 || (exchange.modifier & 0xFFFF) != 0 || !exchange.holds(bytes)) {
            return Mad.INVALID_VALUE;
        }
        boolean valid = !exchange.set
                || exchange.node instanceof Switch
                || ByteBuffer.wrap(exchange.asked, 0, bytes)
                        .asCharBuffer()
                        .chars()
                        .anyMatch(key -> key == Pkey.PARTITION);
        System.arraycopy(exchange.asked, 0, exchange.reply, 0, bytes);
        PortTables.pkeys(port, 0, ByteBuffer.wrap(exchange.reply), exchange.set && valid);
        return Exchange.status(valid);
    }

    static int ofEndPort(Exchange exchange, Channels.Table table) {
        return Exchange.status(exchange.modifier == 0
                && exchange.holds(Channels.COUNT)
                && map(exchange, exchange.ownPort(), table, 0, true));
    }

    /** Once a link is armed, only its sender's table can change, and only on purpose. */
    static int ofLinks(Exchange exchange, Channels.Table table) {
        boolean whileActive = table == Channels.Table.SC_TO_VL && (exchange.modifier & OpaSmp.WHILE_ACTIVE) != 0;
        return exchange.forPorts(
                Channels.COUNT,
                (port, at) -> map(
                        exchange,
                        port,
                        table,
                        at,
                        whileActive || port.number() == 0 || port.state().compareTo(PortState.INIT) <= 0));
    }

    private static boolean map(Exchange exchange, Port port, Channels.Table table, int at, boolean mayChange) {
        Channels channels = port.laneMap().channels();
        if (exchange.set && mayChange) {
            channels.set(table, index -> exchange.asked[at + index]);
        }
        for (int index = 0; index < Channels.COUNT; index++) {
            exchange.reply[at + index] = (byte) channels.get(table, index);
        }
        return !exchange.set || mayChange;
    }

    /** The blocks are for one output after another; or, if a Set is for all outputs, for one input after another. */
    static int turns(Exchange exchange, Switch relay) {
        int last = relay.ports().size();
        boolean allInputs = exchange.set && (exchange.modifier & ALL_INPUTS) != 0;
        boolean allOutputs = exchange.set && (exchange.modifier & ALL_OUTPUTS) != 0;
        int input = exchange.modifier >> 8 & 0xFF;
        int output = exchange.modifier & 0xFF;
        int blocks = exchange.count();
        if (blocks == 0
                || Math.max(input, output) > last
                || (allOutputs ? input : output) + blocks - 1 > last
                || !exchange.holds(blocks * Channels.COUNT)) {
            return Mad.INVALID_VALUE;
        }
        for (int block = 0; block < blocks; block++) {
            int at = block * Channels.COUNT;
            int firstIn = allOutputs ? input + block : input;
            int firstOut = allOutputs ? output : output + block;
            for (int out = firstOut; exchange.set && out <= (allOutputs ? last : firstOut); out++) {
                channels(exchange, out).setTurns(firstIn, allInputs ? last : firstIn, sc -> exchange.asked[at + sc]);
            }
            for (int sc = 0; sc < Channels.COUNT; sc++) {
                exchange.reply[at + sc] = (byte) channels(exchange, firstOut).turn(firstIn, sc);
            }
        }
        return Mad.OK;
    }

    private static Channels channels(Exchange exchange, int port) {
        return Objects.requireNonNull(exchange.port(port)).laneMap().channels();
    }

    /** No packet preempts another, so the two sections about that are blank. */
    static int arbitration(Exchange exchange) {
        int section = exchange.modifier >> 16 & 0xFF;
        if (section > LAST_SECTION) {
            return Mad.INVALID_VALUE;
        }
        if (section != LOW_SECTION && section != HIGH_SECTION) {
            return exchange.set ? Mad.UNSUPPORTED_ATTRIBUTE : exchange.forPorts(SECTION_BYTES, (_, _) -> true);
        }
        return exchange.forPorts(SECTION_BYTES, (port, at) -> {
            System.arraycopy(exchange.asked, at, exchange.reply, at, SECTION_BYTES);
            PortTables.arbitration(
                    port,
                    section == HIGH_SECTION,
                    ByteBuffer.wrap(exchange.reply).slice(at, SECTION_BYTES),
                    exchange.set);
            return true;
        });
    }

    static boolean buffers(Exchange exchange, Port port, int at) {
        BufferShares shares = port.bufferShares();
        boolean valid = !exchange.set
                || shares.set(
                        limits(exchange.asked, at, 0),
                        limits(exchange.asked, at, 1),
                        OpaSmp.POOL.get(exchange.asked, at));
        OpaSmp.POOL.set(exchange.reply, at, shares.pool());
        for (int vl : OpaPortView.LANES) {
            OpaSmp.BUFFER_LIMITS.get(2 * vl).set(exchange.reply, at, shares.dedicated(vl));
            OpaSmp.BUFFER_LIMITS.get(2 * vl + 1).set(exchange.reply, at, shares.sharedLimit(vl));
        }
        return valid;
    }

    private static int[] limits(byte[] asked, int at, int which) {
        int[] limits = new int[Port.LANES];
        for (int vl : OpaPortView.LANES) {
            limits[vl] = OpaSmp.BUFFER_LIMITS.get(2 * vl + which).get(asked, at);
        }
        return limits;
    }
}
