package muslin.adapter;

import muslin.engine.Cause;
import muslin.engine.Counters;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.fabric.Discard;
import muslin.fabric.EndPort;
import muslin.fabric.Port;
import muslin.transport.QueuePair;
import muslin.transport.Transport;
import muslin.transport.TransportCounter;
import muslin.transport.TransportPort;
import muslin.wire.Bth;
import muslin.wire.Grh;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import muslin.wire.PortAddress;
import org.jspecify.annotations.Nullable;

/** One port of an adapter: shares the wire among its QPs, and hands arrivals to them. */
public final class AdapterPort extends EndPort implements TransportPort, Port.Client {
    private static final int SEND_BUFFERS = 64;
    private static final int QUEUED_MADS = 4096;

    private final Engine engine;
    private final Adapter adapter;
    private final Port link;
    private final Counters<TransportCounter> counters = TransportCounter.newCounters();
    private final @Nullable SendLane[] lanes = new SendLane[Port.LANES];

    private final Packet.Receiver ownMulticast = this::receiveOwnMulticast;
    private final PacketPool packets;
    private @Nullable ReceivePath receivePath;
    private @Nullable Throttle throttle;
    private Packet.@Nullable Receiver diversion;
    private int readyPackets;

    AdapterPort(Engine engine, PacketPool packets, Adapter adapter, PortAddress address) {
        super(packets, address);
        this.engine = engine;
        this.adapter = adapter;
        this.packets = packets;
        link = new Port(engine, adapter, address.port(), this);
    }

    public Port link() {
        return link;
    }

    public ReceivePath receivePath() {
        if (receivePath == null) {
            receivePath = new ReceivePath(engine, this);
        }
        return receivePath;
    }

    public Throttle throttle() {
        if (throttle == null) {
            throttle = new Throttle(engine, link);
        }
        return throttle;
    }

    PacketPool packets() {
        return packets;
    }

    Transport transport() {
        return adapter.transport();
    }

    @Override
    public String place() {
        return adapter.name();
    }

    @Override
    public Counters<TransportCounter> counters() {
        return counters;
    }

    @Override
    public void schedule(QueuePair qp) {
        int vl = link.laneMap().laneOf(0, qp.attributes().route.sl());
        lane(vl).add(qp);
        link.wake(vl);
    }

    @Override
    public boolean hasSendBuffer() {
        return readyPackets < SEND_BUFFERS;
    }

    @Override
    public void sendAtOnce(Packet packet) {
        int vl = link.laneMap().laneOf(0, packet);
        lane(vl).ready.add(packet);
        readyPackets++;
        link.wake(vl);
    }

    @Override
    protected void inject(Packet packet, int directedPort) {
        if (readyPackets < QUEUED_MADS) {
            sendAtOnce(packet);
        } else {
            link.discard(packet, Discard.QUEUE_FULL, Cause.of("%d MADs already wait to be sent", QUEUED_MADS));
        }
    }

    @Override
    public @Nullable Packet pull(int vl) {
        SendLane lane = lane(vl);
        while (lane.ready.size() == 0 && !lane.turns.isEmpty()) {
            Packet packet = pullFromFirst(lane, vl);
            if (packet != null) {
                return packet;
            }
        }
        lane.pulledFrom = null;
        Packet packet = lane.ready.poll();
        readyPackets -= packet == null ? 0 : 1;
        return packet;
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Packet pullFromFirst(SendLane lane, int vl) {
        QueuePair qp = lane.turns.element();
        if (qp.port() != this) {
            lane.endTurn();
            qp.port().schedule(qp);
            return null;
        }
        Packet packet = qp.pull();
        if (packet == null) {
            lane.endTurn();
            return null;
        }
        int packetVl = link.laneMap().laneOf(0, packet);
        if (packetVl != vl || --lane.burstLeft == 0) {
            lane.endTurn();
            lane(packetVl).add(qp);
        }
        if (packetVl != vl) {
            // Each datagram has its own SL. The QP has followed this one, and so waits behind it.
            qp.departing(packet, engine.nowPs());
            sendAtOnce(packet);
            return null;
        }
        lane.pulledFrom = qp;
        return packet;
    }

    @Override
    public boolean hasMore(int vl) {
        SendLane lane = lane(vl);
        return lane.ready.size() > 0 || !lane.turns.isEmpty();
    }

    @Override
    public void departing(int vl, Packet packet, long untilPs) {
        QueuePair qp = lane(vl).pulledFrom;
        if (qp != null) {
            qp.departing(packet, untilPs);
        }
        // No switch sends a multicast packet back, yet the sender's own host may be in the group.
        if (Lrh.isMulticast(packet.dlid())) {
            packet.copy().travel(engine, ownMulticast, untilPs, untilPs);
        }
    }

    @Override
    public boolean loopsBack(Packet packet) {
        return address().owns(packet.dlid()) && packet.dlid() != 0;
    }

    @Override
    public void receiveLooped(Packet packet) {
        counters.increment(TransportCounter.LOOP_PKTS);
        receivePath().arrive(packet, true);
    }

    private void receiveOwnMulticast(Packet packet) {
        if (adapter.transport().groups().audience(packet).isEmpty()) {
            packet.release();
        } else {
            receiveLooped(packet);
        }
    }

    /** What comes over the link goes to the receiver from now on, which must free its buffer. */
    public void divertTo(Packet.Receiver receiver) {
        diversion = receiver;
    }

    @Override
    public void receive(Packet packet) {
        link.laneMap().restoreLevel(packet);
        if (diversion == null) {
            receivePath().arrive(packet, false);
        } else {
            diversion.arrive(packet);
        }
    }

    @Override
    public void callAtEndOfBatch(QueuePair qp) {
        receivePath().serving().callAtEndOfBatch(qp);
    }

    @Override
    public boolean isInMidBatch() {
        return receivePath().serving().isInMidBatch();
    }

    /** Hands a packet to what it is for. The caller still owns it. */
    void dispatch(Packet packet) {
        int qpn = Bth.DESTINATION_QPN.get(packet.headers, packet.bthAt());
        boolean directed = packet.dlid() == Lrh.PERMISSIVE_LID && qpn == Mad.SUBNET_QPN;
        if (!(directed || Lrh.isMulticast(packet.dlid()) || address().owns(packet.dlid()))) {
            drop(
                    Journal.Kind.DROP,
                    packet,
                    Cause.of(
                            "it is for %s, and this port has %s",
                            address().addressing().nameOf(packet.dlid()),
                            address().addressing().nameOf(address().lid())));
        } else if (!hasValidGrh(packet)) {
            drop(Journal.Kind.DROP, packet, Cause.of("its GRH is malformed"));
        } else if (qpn > Mad.GENERAL_QPN) {
            if (CongestionNotices.isMarked(packet)) {
                CongestionNotices.actOn(packet, this, false);
            }
            if (packet.opcode() != Opcode.CNP) {
                adapter.transport().receive(packet, this);
            }
        } else if (!deliverMad(packet, link.number())) {
            drop(
                    packet.sourceQpn > Mad.GENERAL_QPN ? Journal.Kind.DROP : Journal.Kind.ROUTINE_DROP,
                    packet,
                    packet.sourceQpn > Mad.GENERAL_QPN
                            ? Cause.of(
                                    "QP %d is for management alone: the QP number is wrong or was never filled in", qpn)
                            : Cause.of("nothing here waits for this MAD, or its keys are wrong"));
        }
    }

    void drop(Journal.Kind kind, Packet packet, Cause cause) {
        counters.increment(TransportCounter.PKT_DROPS);
        engine.journal().addSetback(kind, place(), packet.flow(), cause);
    }

    private static boolean hasValidGrh(Packet packet) {
        return !packet.isGlobal()
                || (Grh.VERSION.get(packet.headers, Lrh.BYTES) == Grh.IP_VERSION
                        && Grh.NEXT_HEADER.get(packet.headers, Lrh.BYTES) == Grh.NEXT_IS_BTH);
    }

    private SendLane lane(int vl) {
        SendLane lane = lanes[vl];
        if (lane == null) {
            lane = lanes[vl] = new SendLane();
        }
        return lane;
    }
}
