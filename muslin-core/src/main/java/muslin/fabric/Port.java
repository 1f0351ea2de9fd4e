package muslin.fabric;

import muslin.engine.Counters;
import muslin.engine.Engine;
import muslin.engine.Event;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/** One end of a link. It sends VL15 first and takes the data lanes in turn. */
public final class Port extends Event implements Packet.Receiver {
    /** The adapter or switch behind a port. */
    public interface Client {
        /** The lane's next packet, or null if there is none until the lane is woken again. */
        @Nullable
        Packet pull(int vl);

        boolean hasMore(int vl);

        /** The packet last pulled from the lane is on the wire until the given time. */
        void departing(int vl, Packet packet, long untilPs);

        /** Whether the packet turns round inside the node and never reaches the link. */
        boolean loopsBack(Packet packet);

        /** Takes over the packet, and must call {@link Port#freeBuffer} for it. */
        void receive(Packet packet);

        void receiveLooped(Packet packet);
    }

    public static final int DATA_LANES = 8;
    public static final int LANES = 16;
    public static final long CABLE_DELAY_PS = 10 * Engine.NANOSECOND;

    /** From a packet's first byte in to its first byte out. */
    public static final long SWITCH_DELAY_PS = 100 * Engine.NANOSECOND;

    public static final int PHYSICALLY_POLLING = 2;
    public static final int PHYSICALLY_UP = 5;

    private final Engine engine;
    private final Node node;
    private final int number;
    private final Client client;
    private final boolean cutsThrough;
    private final Counters<PortCounter> counters = new Counters<>(PortCounter.COUNT);
    private final @Nullable Lane[] lanes = new Lane[LANES];
    private final Packet.Receiver loop;
    private @Nullable Port peer;
    private LinkRate rate = LinkRate.DEFAULT;
    private PortState state = PortState.DOWN;
    private long busyUntilPs;

    /** A bit for each lane that has, or may have, a packet. */
    private int awakeLanes;

    /** A bit for each lane whose packet waits for credits that are not even on their way. */
    private int starvedLanes;

    private int lastDataLane;

    public Port(Engine engine, Node node, int number, Client client) {
        this.engine = engine;
        this.node = node;
        this.number = number;
        this.client = client;
        cutsThrough = node instanceof Switch;
        loop = client::receiveLooped;
        busyUntilPs = engine.nowPs();
    }

    /** Plugs in a cable. Both ports then wait in Init for a subnet manager. */
    public void connect(Port other, LinkRate linkRate) {
        engine.check(peer == null && other.peer == null, "a port was cabled twice");
        peer = other;
        other.peer = this;
        rate = other.rate = linkRate;
        state = other.state = PortState.INIT;
    }

    /** False, and nothing changes, unless the step is from Init to Armed or from Armed to Active. */
    public boolean advanceTo(PortState next) {
        boolean legal = state != PortState.DOWN && next.ordinal() == state.ordinal() + 1;
        state = legal ? next : state;
        return legal;
    }

    public Node node() {
        return node;
    }

    public int number() {
        return number;
    }

    public @Nullable Port peer() {
        return peer;
    }

    public LinkRate rate() {
        return rate;
    }

    public PortState state() {
        return state;
    }

    /** As PortInfo codes it. */
    public int physicalState() {
        return state == PortState.DOWN ? PHYSICALLY_POLLING : PHYSICALLY_UP;
    }

    public Counters<PortCounter> counters() {
        return counters;
    }

    /** Null for a lane that has never been used. */
    public @Nullable Counters<PortCounter> laneCounters(int vl) {
        Lane lane = lanes[vl];
        return lane == null ? null : lane.counters;
    }

    /** How many blocks of the far end's buffers this port's packets occupy. */
    public int creditsInUse() {
        int blocks = 0;
        for (Lane lane : lanes) {
            blocks += lane == null ? 0 : lane.credits.inUse(engine.nowPs());
        }
        return blocks;
    }

    public int vlOf(int sl) {
        return sl % DATA_LANES;
    }

    /** The lane that a packet takes out of this port. */
    public int vlOf(Packet packet) {
        return packet.vl() == Lrh.MANAGEMENT_VL ? Lrh.MANAGEMENT_VL : vlOf(packet.sl());
    }

    /** The lane has a packet to pull. The pull comes as an event of its own. */
    public void wake(int vl) {
        awakeLanes |= 1 << vl;
        resumeAt(engine.nowPs());
    }

    /** As {@link #wake}, but a free wire pulls at once. */
    void offer(int vl) {
        awakeLanes |= 1 << vl;
        if (busyUntilPs - engine.nowPs() > 0) {
            resumeAt(busyUntilPs);
        } else {
            fire();
        }
    }

    private void resumeAt(long timePs) {
        engine.scheduleBy(this, busyUntilPs - timePs > 0 ? busyUntilPs : timePs);
    }

    @Override
    protected void fire() {
        int candidates = awakeLanes & ~starvedLanes;
        // Pulling can wake this port again before the pulled packet has made it busy.
        boolean free = engine.nowPs() - busyUntilPs >= 0;
        while (free && candidates != 0) {
            int vl = nextLane(candidates);
            candidates &= ~(1 << vl);
            free = !trySend(lane(vl));
        }
        if (!free && (awakeLanes & ~starvedLanes) != 0) {
            resumeAt(busyUntilPs);
        }
    }

    private int nextLane(int candidates) {
        if ((candidates & (1 << Lrh.MANAGEMENT_VL)) != 0) {
            return Lrh.MANAGEMENT_VL;
        }
        int later = candidates & (-2 << lastDataLane);
        return Integer.numberOfTrailingZeros(later != 0 ? later : candidates);
    }

    private boolean trySend(Lane lane) {
        int vl = lane.vl;
        Packet packet = lane.head != null ? lane.head : client.pull(vl);
        if (packet == null) {
            awakeLanes &= ~(1 << vl);
            return false;
        }
        boolean management = vl == Lrh.MANAGEMENT_VL;
        boolean loops = client.loopsBack(packet);
        Port to = loops || !(management || state == PortState.ACTIVE) ? null : peer;
        if (to != null && !management && !lane.credits.take(Credits.blocksFor(packet), engine.nowPs())) {
            lane.head = packet;
            if (lane.credits.areReturning()) {
                resumeAt(lane.credits.nextArrivalPs());
            } else {
                starvedLanes |= 1 << vl;
            }
            return false;
        }
        lane.head = null;
        lastDataLane = management ? lastDataLane : vl;
        occupyWire(packet);
        client.departing(vl, packet, busyUntilPs);
        if (!client.hasMore(vl)) {
            awakeLanes &= ~(1 << vl);
        }
        Lrh.VL.set(packet.headers, 0, vl);
        if (to != null) {
            transmit(lane, packet, to);
        } else if (loops) {
            packet.travel(engine, loop, busyUntilPs, busyUntilPs);
        } else {
            counters.increment(PortCounter.XMIT_DISCARDS);
            packet.release();
        }
        return true;
    }

    private void occupyWire(Packet packet) {
        busyUntilPs = engine.nowPs() + rate.wireTimePs(packet.words() * 4 + Packet.VCRC_BYTES);
        // A packet that cuts through cannot leave faster than it comes in.
        if (cutsThrough && packet.tailPs() + SWITCH_DELAY_PS - busyUntilPs > 0) {
            busyUntilPs = packet.tailPs() + SWITCH_DELAY_PS;
        }
    }

    private void transmit(Lane lane, Packet packet, Port to) {
        count(lane, packet, PortCounter.XMIT_DATA, PortCounter.XMIT_PACKETS);
        counters.increment(
                Lrh.isMulticast(packet.dlid()) ? PortCounter.MULTICAST_XMIT_PACKETS : PortCounter.UNICAST_XMIT_PACKETS);
        long tailPs = busyUntilPs + CABLE_DELAY_PS;
        packet.travel(engine, to, to.cutsThrough ? engine.nowPs() + CABLE_DELAY_PS + SWITCH_DELAY_PS : tailPs, tailPs);
    }

    @Override
    public void arrive(Packet packet) {
        count(lane(packet.vl()), packet, PortCounter.RCV_DATA, PortCounter.RCV_PACKETS);
        counters.increment(
                Lrh.isMulticast(packet.dlid()) ? PortCounter.MULTICAST_RCV_PACKETS : PortCounter.UNICAST_RCV_PACKETS);
        if (packet.vl() == Lrh.MANAGEMENT_VL || state == PortState.ACTIVE || state == PortState.ARMED) {
            client.receive(packet);
        } else {
            freeBuffer(packet, engine.nowPs());
            packet.release();
        }
    }

    private void count(Lane lane, Packet packet, PortCounter data, PortCounter packets) {
        counters.add(data, packet.words());
        counters.increment(packets);
        lane.counters.add(data, packet.words());
        lane.counters.increment(packets);
    }

    /** A packet that came in here will have left its buffer at the given time. */
    public void freeBuffer(Packet packet, long atPs) {
        int vl = packet.vl();
        if (peer != null && vl != Lrh.MANAGEMENT_VL) {
            Credits credits = peer.lane(vl).credits;
            credits.giveBack(Credits.blocksFor(packet), atPs + CABLE_DELAY_PS);
            if ((peer.starvedLanes & (1 << vl)) != 0) {
                peer.starvedLanes &= ~(1 << vl);
                peer.resumeAt(credits.nextArrivalPs());
            }
        }
    }

    private Lane lane(int vl) {
        Lane lane = lanes[vl];
        if (lane == null) {
            lane = lanes[vl] = new Lane(vl);
        }
        return lane;
    }
}
