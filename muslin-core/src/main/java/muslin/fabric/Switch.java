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
import muslin.wire.Pkey;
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
    private final MulticastTable multicastTable;

    /** May end before the top LID, or go on beyond it. */
    private byte[] table = {};

    /** Null until congestion control is asked about. */
    @Nullable
    Marker marker;

    private int topLid;
    private int lifetimeCode;
    private boolean linksChanged;

    public Switch(Engine engine, PacketPool packets, String name, String description, long guid, int portCount) {
        super(name, description, guid);
        this.engine = engine;
        portZero = new ManagementPort(packets, guid);
        outputs = new SwitchPort[portCount + 1];
        multicastTable = new MulticastTable(portCount);
        outputs[0] = new SwitchPort(engine, this, 0);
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

    /** Port 0. It has no link, but counts what the switch itself sends and receives. */
    public Port ownPort() {
        return outputs[0].port;
    }

    /** The entries above it are not used. */
    public int topLid() {
        return topLid;
    }

    /** False if the table cannot be that long. */
    public boolean setTopLid(int lid) {
        if (lid < 0 || lid >= TABLE_CAPACITY) {
            return false;
        }
        topLid = lid;
        return true;
    }

    /** The port that a packet for the LID leaves by. */
    public int route(int lid) {
        return lid <= topLid ? entry(lid) : NO_ROUTE;
    }

    /** What the table says of the LID, even above its top. */
    public int entry(int lid) {
        return lid < table.length ? Byte.toUnsignedInt(table[lid]) : NO_ROUTE;
    }

    /** False if the LID is beyond the table or the port does not exist. */
    public boolean setRoute(int lid, int port) {
        boolean valid = lid >= 0 && lid < TABLE_CAPACITY && (port == NO_ROUTE || (port >= 0 && port < outputs.length));
        if (valid && lid >= table.length && port != NO_ROUTE) {
            int known = table.length;
            table = Arrays.copyOf(table, lid <= topLid ? topLid + 1 : Math.min(TABLE_CAPACITY, 2 * lid));
            Arrays.fill(table, known, table.length, (byte) NO_ROUTE);
        }
        if (valid && lid < table.length) {
            table[lid] = (byte) port;
        }
        return valid;
    }

    public Marker marker() {
        if (marker == null) {
            marker = new Marker(ports.size(), guid());
        }
        return marker;
    }

    public MulticastTable multicastTable() {
        return multicastTable;
    }

    /** Packets for the LID leave by all these ports but the one that they came in by. False if any does not exist. */
    public boolean setMulticastPorts(int lid, BitSet members) {
        return multicastTable.setPorts(lid, members);
    }

    /** The time-out code for a packet's stay, from which a manager works out path times. HOQLife is what discards. */
    public int lifetimeCode() {
        return lifetimeCode;
    }

    public void setLifetimeCode(int code) {
        lifetimeCode = code & 0x1F;
    }

    /** Whether a link has come up or gone down since a manager last acknowledged that. */
    public boolean linksChanged() {
        return linksChanged;
    }

    public void acknowledgeLinks() {
        linksChanged = false;
    }

    void linkChanged() {
        linksChanged = true;
        portZero.report(EndPort.Reporter::linkChanged);
    }

    SwitchPort output(int number) {
        return outputs[number];
    }

    long nowPs() {
        return engine.nowPs();
    }

    /** The packet holds no buffer any more. */
    void enforcePartition(Port port, Packet packet, Discard reason) {
        portZero.report(reporter -> reporter.partitionEnforced(port, packet));
        port.discard(
                packet,
                reason,
                Cause.of(
                        reason == Discard.PARTITION_INBOUND
                                ? "the sender has no right to P_Key %#06x, by the table of this port"
                                : "the receiver is not in the partition of P_Key %#06x, or both ends are limited members",
                        Pkey.of(packet)));
    }

    /** The last copy keeps the input buffer, and so holds back the sender. */
    private void replicate(Packet packet, Port from) {
        int[] members = multicastTable.route(packet.dlid());
        int previous = 0;
        for (int i = 0; members != null && i < members.length; i++) {
            if (members[i] != from.number()) {
                if (previous != 0) {
                    outputs[previous].enqueue(packet.copy(), from.number(), 0);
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
        if (!from.rules().letsIn(packet)) {
            from.freeBuffer(packet, engine.nowPs());
            enforcePartition(from, packet, Discard.PARTITION_INBOUND);
            return;
        }
        if (Lrh.isMulticast(packet.dlid())) {
            replicate(packet, from);
            return;
        }
        int out = packet.dlid() == Lrh.PERMISSIVE_LID ? 0 : route(packet.dlid());
        if (out == 0) {
            from.freeBuffer(packet, engine.nowPs());
            portZero.receive(packet, from.number());
        } else if (out == NO_ROUTE) {
            from.discardArrival(
                    packet, Discard.DLID_MAPPING, Cause.of("the switch has no route to %s", targetOf(packet)));
        } else if (out == from.number()) {
            from.discardArrival(
                    packet,
                    Discard.LOOPING,
                    Cause.of("the switch's route to %s leads back out of this port", targetOf(packet)));
        } else {
            outputs[out].enqueue(packet, from.number());
        }
    }

    private String targetOf(Packet packet) {
        return portZero.address().addressing().nameOf(packet.dlid());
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
            Port own = ownPort();
            own.laneMap().laneOf(0, packet);
            own.lane(packet.vl()).countSent(own, packet);
            if (hasPort(out)) {
                outputs[out].enqueue(packet, 0);
            } else if (out == 0) {
                receive(packet, 0);
            } else {
                own.discard(
                        packet,
                        Discard.DLID_MAPPING,
                        packet.dlid() == Lrh.PERMISSIVE_LID
                                ? Cause.of("the switch has no port %d", out)
                                : Cause.of("the switch has no route to %s", targetOf(packet)));
            }
        }

        void receive(Packet packet, int arrivalPort) {
            ownPort().laneMap().restoreLevel(packet);
            ownPort().countReceived(packet);
            int out = portOnward(packet, arrivalPort);
            if (out >= 0) {
                inject(packet, out);
                return;
            }
            if (deliverMad(packet, arrivalPort)) {
                packet.release();
            } else {
                ownPort()
                        .drop(
                                packet,
                                Cause.of("the switch itself takes only MADs with valid keys, for its own agents"));
            }
        }
    }
}
