package muslin.fabric;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.PortAddress;
import org.jspecify.annotations.Nullable;

/** Forwards by its linear and multicast tables. A waiting packet stays in the buffer of the port that it came in by. */
public final class Switch extends Node {
    public static final int MAX_PORTS = 254;
    public static final int NO_ROUTE = 255;
    public static final int TABLE_CAPACITY = Lrh.LAST_UNICAST_LID + 1;

    private final Engine engine;
    private final SwitchPort[] outputs;
    private final List<Port> ports = new ArrayList<>();
    private final ManagementPort portZero;
    private byte[] table = {};

    /** The ports of each multicast LID, from the first on. */
    private int[] @Nullable [] multicastTable = {};

    public Switch(Engine engine, PacketPool packets, String name, String description, long guid, int portCount) {
        super(name, description, guid);
        this.engine = engine;
        portZero = new ManagementPort(packets, guid);
        outputs = new SwitchPort[portCount + 1];
        for (int number = 1; number <= portCount; number++) {
            outputs[number] = new SwitchPort(engine, this, number);
            ports.add(outputs[number].port);
        }
    }

    @Override
    public List<Port> ports() {
        return ports;
    }

    @Override
    public List<? extends EndPort> endPorts() {
        return List.of(portZero);
    }

    public int topLid() {
        return Math.max(0, table.length - 1);
    }

    /** False if the table cannot be that long. */
    public boolean setTopLid(int lid) {
        if (lid < 0 || lid >= TABLE_CAPACITY) {
            return false;
        }
        int known = Math.min(table.length, lid + 1);
        table = Arrays.copyOf(table, lid + 1);
        Arrays.fill(table, known, table.length, (byte) NO_ROUTE);
        return true;
    }

    public int route(int lid) {
        return lid < table.length ? Byte.toUnsignedInt(table[lid]) : NO_ROUTE;
    }

    /** False if the LID is beyond the table or the port does not exist. */
    public boolean setRoute(int lid, int port) {
        boolean valid = lid >= 0 && lid < table.length && (port == 0 || port == NO_ROUTE || hasPort(port));
        if (valid) {
            table[lid] = (byte) port;
        }
        return valid;
    }

    /** Packets for the LID leave by all these ports but the one that they came in by. False if any does not exist. */
    public boolean setMulticastPorts(int lid, BitSet members) {
        if (!Lrh.isMulticast(lid)
                || lid > Lrh.PERMISSIVE_LID
                || !members.stream().allMatch(this::hasPort)) {
            return false;
        }
        int index = lid - TABLE_CAPACITY;
        multicastTable = Arrays.copyOf(multicastTable, Math.max(multicastTable.length, index + 1));
        multicastTable[index] = members.isEmpty() ? null : members.stream().toArray();
        return true;
    }

    /** The last copy keeps the input buffer, and so holds back the sender. */
    private void replicate(Packet packet, Port from) {
        int index = packet.dlid() - TABLE_CAPACITY;
        int[] members = index < multicastTable.length ? multicastTable[index] : null;
        int previous = 0;
        for (int i = 0; members != null && i < members.length; i++) {
            if (members[i] != from.number()) {
                if (previous != 0) {
                    outputs[previous].enqueue(packet.copy(), 0);
                }
                previous = members[i];
            }
        }
        if (previous != 0) {
            outputs[previous].enqueue(packet, from.number());
            return;
        }
        if (members == null) {
            from.discardArrival(
                    packet,
                    Discard.DLID_MAPPING,
                    Cause.of("the switch has no group with multicast LID %#x", packet.dlid()));
            return;
        }
        from.freeBuffer(packet, engine.nowPs());
        packet.release();
    }

    void relay(Packet packet, Port from) {
        if (Lrh.isMulticast(packet.dlid())) {
            replicate(packet, from);
            return;
        }
        int out = packet.dlid() == Lrh.PERMISSIVE_LID ? 0 : route(packet.dlid());
        if (out == 0) {
            from.freeBuffer(packet, engine.nowPs());
            portZero.deliverMad(packet, from.number());
            packet.release();
        } else if (out == NO_ROUTE) {
            from.discardArrival(
                    packet, Discard.DLID_MAPPING, Cause.of("the switch has no route to LID %d", packet.dlid()));
        } else if (out == from.number()) {
            from.discardArrival(
                    packet,
                    Discard.LOOPING,
                    Cause.of("the switch's route to LID %d leads back out of this port", packet.dlid()));
        } else {
            outputs[out].enqueue(packet, from.number());
        }
    }

    private final class ManagementPort extends EndPort {
        ManagementPort(PacketPool packets, long guid) {
            super(packets, new PortAddress(0, guid));
        }

        @Override
        protected void inject(Packet packet, int directedPort) {
            int out = packet.dlid() == Lrh.PERMISSIVE_LID ? directedPort : route(packet.dlid());
            long readyPs = engine.nowPs() + Port.SWITCH_DELAY_PS;
            packet.travel(engine, ready -> leave(ready, out), readyPs, engine.nowPs());
        }

        private void leave(Packet packet, int out) {
            if (hasPort(out)) {
                outputs[out].enqueue(packet, 0);
                return;
            }
            if (out == 0) {
                deliverMad(packet, 0);
            }
            packet.release();
        }
    }
}
