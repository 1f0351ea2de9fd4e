package muslin.fabric;

import static java.util.Objects.requireNonNull;

import java.util.function.BiConsumer;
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

    /** The packets from one input port. It is the queue itself, since every further object is a cache miss a hop. */
    private static final class Input extends PacketQueue {
        final @Nullable Port port;

        /** Whose turn comes after this one's. */
        @Nullable
        Input next;

        Input(@Nullable Port port) {
            this.port = port;
        }
    }

    private static final class OutputLane {
        final int vl;
        final @Nullable Input[] inputs;

        @Nullable
        Input firstTurn;

        @Nullable
        Input lastTurn;

        @Nullable
        Port pulledFrom;

        /** A packet that has the lane to itself waits here, and most never need their input's queue. */
        @Nullable
        Packet lone;

        @Nullable
        Port loneFrom;

        /** Of the packets that have not been pulled. */
        int waitingBlocks;

        OutputLane(int vl, int portCount) {
            this.vl = vl;
            inputs = new Input[portCount + 1];
        }

        Input inputOf(@Nullable Port from) {
            int number = from == null ? 0 : from.number();
            Input input = inputs[number];
            if (input == null) {
                input = inputs[number] = new Input(from);
            }
            return input;
        }

        void add(Packet packet, Input input) {
            if (input.size() == 0) {
                addTurn(input);
            }
            input.add(packet);
        }

        /** The lone packet, if there is one, takes the first turn. */
        void queueLone() {
            if (lone != null) {
                add(lone, inputOf(loneFrom));
                lone = null;
            }
        }

        void addTurn(Input input) {
            input.next = null;
            if (firstTurn == null) {
                firstTurn = input;
            } else {
                requireNonNull(lastTurn).next = input;
            }
            lastTurn = input;
        }
    }

    final Port port;
    private final Switch owner;
    private final @Nullable OutputLane[] lanes;
    private @Nullable OutputLane latestLane;

    SwitchPort(Engine engine, Switch owner, int number) {
        this.owner = owner;
        port = new Port(engine, owner, number, this);
        lanes = new OutputLane[Port.LANES];
    }

    void enqueue(Packet packet, int inputPort) {
        enqueue(packet, inputPort, inputPort);
    }

    /** A copy of a multicast packet goes by the tables of the port that it came by, but holds no buffer there. */
    void enqueue(Packet packet, int cameBy, int inputPort) {
        int vl = port.laneMap().laneOf(cameBy, packet);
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
        Port from = vl == Lrh.MANAGEMENT_VL || inputPort == 0 ? null : owner.output(inputPort).port;
        lane.queueLone();
        if (lane.firstTurn == null) {
            lane.lone = packet;
            lane.loneFrom = from;
        } else if (from != null || lane.inputOf(from).size() < UNCREDITED_PACKETS) {
            lane.add(packet, lane.inputOf(from));
        } else {
            port.discard(
                    packet,
                    vl == Lrh.MANAGEMENT_VL ? Discard.MANAGEMENT_QUEUE_FULL : Discard.QUEUE_FULL,
                    Cause.of("%d packets already wait for VL%d", UNCREDITED_PACKETS, vl));
            return;
        }

        lane.waitingBlocks += Credits.blocksFor(packet);
        port.offer(vl);
    }

    @Override
    public @Nullable Packet pull(int vl) {
        OutputLane lane = lane(vl);
        Packet lone = lane.lone;
        if (lone != null) {
            lane.lone = null;
            lane.pulledFrom = lane.loneFrom;
            lane.waitingBlocks = 0;
            return lone;
        }
        Input input = lane.firstTurn;
        if (input == null) {
            return null;
        }
        lane.firstTurn = input.next;
        if (input.size() > 1) {
            lane.addTurn(input);
        }
        lane.pulledFrom = input.port;
        Packet packet = requireNonNull(input.poll());
        lane.waitingBlocks -= Credits.blocksFor(packet);
        return packet;
    }

    @Override
    public boolean hasMore(int vl) {
        OutputLane lane = lane(vl);
        return lane.lone != null || lane.firstTurn != null;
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

    /** Shows the lane's packets that occupy an input port's buffer, each with that port. */
    void forEachWaiting(int vl, BiConsumer<Port, Packet> action) {
        OutputLane lane = lane(vl);
        Packet head = port.lane(vl).head;
        if (head != null && lane.pulledFrom != null) {
            action.accept(lane.pulledFrom, head);
        }
        lane.queueLone();
        for (Input input = lane.firstTurn; input != null; input = input.next) {
            Port from = input.port;
            if (from != null) {
                input.forEach(packet -> action.accept(from, packet));
            }
        }
    }

    private OutputLane lane(int vl) {
        OutputLane lane = latestLane;
        return lane != null && lane.vl == vl ? lane : otherLane(vl);
    }

    private OutputLane otherLane(int vl) {
        OutputLane lane = lanes[vl];
        if (lane == null) {
            lane = lanes[vl] = new OutputLane(
                    vl, vl == Lrh.MANAGEMENT_VL ? 0 : owner.ports().size());
        }
        latestLane = lane;
        return lane;
    }
}
