package muslin.fabric;

import static java.util.Objects.requireNonNull;

import muslin.engine.Cause;
import muslin.engine.Counters;
import muslin.engine.Engine;
import muslin.engine.Event;
import muslin.engine.Timer;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/** The sending half of a port: gives the wire to VL15 first, and then to the data lane that the arbiter chooses. */
final class Transmitter extends Event {
    private static final int MANAGEMENT = 1 << Lrh.MANAGEMENT_VL;

    /** For how many head lifetimes a lane stays stalled. */
    private static final int STALL_LIFETIMES = 8;

    long gapPs;

    private final Engine engine;
    private final Port port;
    private final Port.Client client;
    private final Packet.Receiver loop;

    /** Made when lanes first compete, or when someone asks for it. */
    private @Nullable Arbiter arbiter;

    private long busyUntilPs;
    /** How far ahead that was when it was set. It tells a busy wire from one that has been idle for months. */
    private long busyForPs;

    /** A bit for each lane that has, or may have, a packet. */
    private int awakeLanes;

    /** A bit for each lane whose head is held up. */
    private int waitingLanes;

    /** Those of them that wait for credits that are not even on their way, or for a place in the arbiter's tables. */
    private int starvedLanes;

    /** Up to when the port's wait has been counted. */
    private long waitCountedPs;

    /** The wait that the port's counter does not have yet. */
    private long waitedPs;

    Transmitter(Engine engine, Port port, Port.Client client) {
        this.engine = engine;
        this.port = port;
        this.client = client;
        loop = client::receiveLooped;
        busyUntilPs = engine.nowPs();
    }

    Arbiter arbiter() {
        if (arbiter == null) {
            arbiter = new Arbiter(this::reconsider);
        }
        return arbiter;
    }

    int highLimit() {
        return arbiter == null ? 0 : arbiter.highLimit();
    }

    void wake(int vl) {
        awakeLanes |= 1 << vl;
        resumeAt(engine.nowPs());
    }

    void offer(int vl) {
        awakeLanes |= 1 << vl;
        if (busyLeftPs() > 0) {
            resumeAt(busyUntilPs);
        } else {
            fire();
        }
    }

    /** Something has changed that may let a starved lane send, or make it discard. */
    void reconsider() {
        if (starvedLanes != 0) {
            starvedLanes = 0;
            resumeAt(engine.nowPs());
        }
    }

    void giveCredits(Lane lane, int blocks, long atPs) {
        lane.credits.giveBack(blocks, atPs);
        // What one lane returns to a pool may be what another waits for.
        int helped = port.shares == null ? 1 << lane.vl : -1;
        if ((starvedLanes & helped) != 0) {
            starvedLanes &= ~helped;
            resumeAt(lane.credits.nextArrivalPs());
        }
    }

    boolean isStarved(int vl) {
        return (starvedLanes & (1 << vl)) != 0;
    }

    private long busyLeftPs() {
        return engine.leftPs(busyUntilPs, busyForPs);
    }

    private void resumeAt(long timePs) {
        engine.scheduleBy(this, engine.nowPs() + Math.max(busyLeftPs(), timePs - engine.nowPs()));
    }

    @Override
    protected void fire() {
        int candidates = awakeLanes & ~starvedLanes;
        // Pulling can wake this port again before the pulled packet has made it busy.
        boolean free = busyLeftPs() == 0;
        while (free && candidates != 0) {
            boolean contest = (candidates & (candidates - 1)) != 0 && (candidates & MANAGEMENT) == 0;
            int vl = contest ? arbiter().choose(candidates) : 31 - Integer.numberOfLeadingZeros(candidates);
            candidates &= ~(1 << vl);
            int blocks = trySend(port.lane(vl));
            if (contest) {
                arbiter().charge(blocks);
            }
            free = blocks == 0;
        }
        if (!free && (awakeLanes & ~starvedLanes) != 0) {
            resumeAt(busyUntilPs);
        }
    }

    /** Returns the size of the packet that took the wire's time, or 0 if none did. */
    private int trySend(Lane lane) {
        int vl = lane.vl;
        Packet packet = lane.head != null ? lane.head : client.pull(vl);
        if (packet == null) {
            awakeLanes &= ~(1 << vl);
            return 0;
        }
        int blocks = Credits.blocksFor(packet);
        boolean loops = client.loopsBack(packet);
        boolean leaves = !loops && port.carries(vl, packet);
        if (leaves && vl != Lrh.MANAGEMENT_VL && !mayGo(lane, blocks)) {
            hold(lane, packet);
            return 0;
        }
        if (waitingLanes != 0) {
            endWait(lane);
        }
        occupyWire(packet);
        takeOff(vl, packet, busyUntilPs);
        Lrh.VL.set(packet.headers, 0, vl);
        if (leaves) {
            lane.expiries = 0;
            port.transmit(lane, packet, busyUntilPs);
            occupyFor(busyForPs + (vl == Lrh.MANAGEMENT_VL ? 0 : gapPs));
        } else if (loops) {
            packet.travel(engine, loop, busyUntilPs, busyUntilPs);
        } else {
            lane.losses().increment(LaneLoss.DISCARDED);
            Losses.discardUncarried(port, vl, packet);
        }
        return blocks;
    }

    private boolean mayGo(Lane lane, int blocks) {
        boolean served = arbiter == null || arbiter.serves(lane.vl);
        BufferShares shares = port.shares;
        boolean pooled = shares == null || shares.hasRoom(lane, blocks, engine.nowPs());
        if (served && pooled && lane.credits.take(blocks, engine.nowPs())) {
            return true;
        }
        if (!served || !(pooled ? awaitsCredits(lane) : awaitsAnyCredits())) {
            starvedLanes |= 1 << lane.vl;
        }
        return false;
    }

    /** False if none are on their way. */
    private boolean awaitsCredits(Lane lane) {
        if (lane.credits.areReturning()) {
            resumeAt(lane.credits.nextArrivalPs());
        }
        return lane.credits.areReturning();
    }

    private boolean awaitsAnyCredits() {
        boolean any = false;
        for (int vl = 0; vl < Port.DATA_LANES; vl++) {
            Lane lane = port.usedLane(vl);
            any |= lane != null && awaitsCredits(lane);
        }
        return any;
    }

    private void takeOff(int vl, Packet packet, long untilPs) {
        client.departing(vl, packet, untilPs);
        if (!client.hasMore(vl)) {
            awakeLanes &= ~(1 << vl);
        }
    }

    private void occupyWire(Packet packet) {
        long wirePs = port.rate().wireTimePs(packet.words() * 4 + Packet.VCRC_BYTES);
        // A packet that cuts through cannot leave faster than it comes in.
        occupyFor(
                port.cutsThrough ? Math.max(wirePs, packet.tailPs() + Port.SWITCH_DELAY_PS - engine.nowPs()) : wirePs);
    }

    private void occupyFor(long durationPs) {
        busyForPs = durationPs;
        busyUntilPs = engine.nowPs() + durationPs;
    }

    private void hold(Lane lane, Packet packet) {
        if (lane.head != null) {
            return;
        }
        if (waitingLanes == 0) {
            occupyFor(0);
            waitCountedPs = engine.nowPs();
        }
        waitingLanes |= 1 << lane.vl;
        lane.head = packet;
        lane.waitCountedPs = engine.nowPs();
        if (port.headLifePs(lane.vl) != Engine.NEVER) {
            if (lane.headLife == null) {
                lane.headLife = new Timer(engine, () -> expire(lane));
            }
            lane.stalled &= engine.leftPs(lane.stalledUntilPs, stallPs(lane)) > 0;
            lane.headLife.start(lane.stalled ? 0 : port.headLifePs(lane.vl));
        }
    }

    private long stallPs(Lane lane) {
        return STALL_LIFETIMES * Math.min(port.headLifePs(lane.vl), Engine.NEVER / STALL_LIFETIMES);
    }

    private void endWait(Lane lane) {
        addUpWaits();
        waitingLanes &= ~(1 << lane.vl);
        lane.head = null;
        if (lane.headLife != null) {
            lane.headLife.stop();
        }
    }

    /** A lane waits for as long as its head is held up. The port waits only while its wire is idle as well. */
    private void addUpWaits() {
        if (waitingLanes == 0) {
            return;
        }
        long idleSincePs = busyUntilPs - waitCountedPs > 0 ? busyUntilPs : waitCountedPs;
        waitedPs += Math.max(0, engine.nowPs() - idleSincePs);
        waitCountedPs = engine.nowPs();
        for (int rest = waitingLanes; rest != 0; rest &= rest - 1) {
            Lane lane = port.lane(Integer.numberOfTrailingZeros(rest));
            lane.waitedPs += engine.nowPs() - lane.waitCountedPs;
            lane.waitCountedPs = engine.nowPs();
        }
    }

    /** Brings the counters up to date, in whole ticks. The rest waits, so looking more often changes nothing. */
    void countWaits(@Nullable Lane[] lanes) {
        addUpWaits();
        waitedPs = countTicks(port.ledger().totals, waitedPs);
        for (Lane lane : lanes) {
            if (lane != null) {
                lane.waitedPs = countTicks(lane.counters, lane.waitedPs);
            }
        }
    }

    private long countTicks(Counters<PortCounter> counters, long durationPs) {
        if (durationPs == 0) {
            return 0;
        }
        long tickPs = port.layer().tickPs(port.rate());
        counters.add(PortCounter.XMIT_WAIT, port.layer().xmitWait(durationPs / tickPs, port.rate()));
        return durationPs % tickPs;
    }

    private void expire(Lane lane) {
        Packet packet = requireNonNull(lane.head);
        endWait(lane);
        takeOff(lane.vl, packet, engine.nowPs());
        lane.losses().increment(LaneLoss.DISCARDED);
        lane.losses().increment(LaneLoss.EXPIRED);
        port.discard(
                packet,
                Discard.HEAD_OF_QUEUE_LIFETIME,
                lane.stalled
                        ? Cause.of("VL%d is stalled: too many packets in a row outlived the port's HOQLife", lane.vl)
                        : Cause.of("it waited at the head of VL%d for longer than the port's HOQLife", lane.vl));
        long lifePs = port.headLifePs(lane.vl);
        if (!lane.stalled && ++lane.expiries == port.rules().stallCount(lane.vl) && lifePs != Engine.NEVER) {
            lane.expiries = 0;
            lane.stalled = true;
            lane.stalledUntilPs = engine.nowPs() + stallPs(lane);
        }
        starvedLanes &= ~(1 << lane.vl);
        resumeAt(engine.nowPs());
    }
}
