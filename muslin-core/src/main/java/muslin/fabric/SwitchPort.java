package muslin.fabric;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import muslin.wire.PacketQueue;
import org.jspecify.annotations.Nullable;

/** The packets that wait to leave by one port of a switch. On each data lane, the input ports take turns. */
final class SwitchPort implements Port.Client {
    /** No credits hold back VL15 or the switch's own port, so their queues need a limit. */
    private static final int UNCREDITED_PACKETS = 4096;

    private static final class Input {
        final PacketQueue packets = new PacketQueue();
        final @Nullable Port port;

        Input(@Nullable Port port) {
            this.port = port;
        }
    }

    private static final class OutputLane {
        final @Nullable Input[] inputs;
        final ArrayDeque<Input> turns = new ArrayDeque<>(2);

        @Nullable
        Port pulledFrom;

        /** Of the packets that have not been pulled. */
        int waitingBlocks;

        OutputLane(int portCount) {
            inputs = new Input[portCount + 1];
        }
    }

    final Port port;
    private final Switch owner;
    private final @Nullable OutputLane[] lanes = new OutputLane[Port.LANES];

    SwitchPort(Engine engine, Switch owner, int number) {
        this.owner = owner;
        port = new Port(engine, owner, number, this);
    }

    void enqueue(Packet packet, int inputPort) {
        int vl = port.laneMap().laneOf(inputPort, packet);
        if (vl == LaneMap.NO_LANE && inputPort != 0) {
            owner.port(inputPort)
                    .discardArrival(
                            packet,
                            Discard.VL_MAPPING,
                            Cause.of(
                                    "the SL-to-VL table of port %d gives SL %d no working lane",
                                    port.number(), packet.sl()));
            return;
        }
        if (!port.rules().letsOut(packet)) {
            if (inputPort != 0) {
                owner.port(inputPort).freeBuffer(packet, owner.nowPs());
            }
            owner.enforcePartition(port, packet, Discard.PARTITION_OUTBOUND);
            return;
        }
        OutputLane lane = lane(vl);
        int from = vl == Lrh.MANAGEMENT_VL ? 0 : inputPort;
        Input input = lane.inputs[from];
        if (input == null) {
            input = lane.inputs[from] = new Input(from == 0 ? null : owner.port(from));
        }
        if (input.packets.size() == UNCREDITED_PACKETS) {
            port.discard(
                    packet,
                    vl == Lrh.MANAGEMENT_VL ? Discard.MANAGEMENT_QUEUE_FULL : Discard.QUEUE_FULL,
                    Cause.of("%d packets already wait for VL%d", UNCREDITED_PACKETS, vl));
            return;
        }
        if (input.packets.size() == 0) {
            lane.turns.add(input);
        }
        input.packets.add(packet);
        lane.waitingBlocks += Credits.blocksFor(packet);
        port.offer(vl);
    }

    @Override
    public @Nullable Packet pull(int vl) {
        OutputLane lane = lane(vl);
        Input input = lane.turns.poll();
        if (input == null) {
            return null;
        }
        if (input.packets.size() > 1) {
            lane.turns.add(input);
        }
        lane.pulledFrom = input.port;
        Packet packet = requireNonNull(input.packets.poll());
        lane.waitingBlocks -= Credits.blocksFor(packet);
        return packet;
    }

    @Override
    public boolean hasMore(int vl) {
        return !lane(vl).turns.isEmpty();
    }

    @Override
    public void departing(int vl, Packet packet, long untilPs) {
        Marker marker = owner.marker;
        if (marker != null) {
            marker.consider(port, vl, packet, lane(vl).waitingBlocks, owner.nowPs());
        }
        Port from = lane(vl).pulledFrom;
        if (from != null) {
            from.freeBuffer(packet, untilPs);
        }
    }

    @Override
    public boolean loopsBack(Packet packet) {
        return false;
    }

    @Override
    public void receive(Packet packet) {
        owner.relay(packet, port);
    }

    @Override
    public void receiveLooped(Packet packet) {
        throw new IllegalStateException("a switch looped a packet");
    }

    private OutputLane lane(int vl) {
        OutputLane lane = lanes[vl];
        if (lane == null) {
            lane = lanes[vl] =
                    new OutputLane(vl == Lrh.MANAGEMENT_VL ? 0 : owner.ports().size());
        }
        return lane;
    }
}
