package muslin.fabric;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import muslin.engine.Cause;
import muslin.engine.Counters;
import muslin.engine.Engine;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.Mtu;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/** One end of a link: its state and its lanes, and the packets that pass through it. */
public final class Port implements Packet.Receiver {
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
    public static final int PHYSICALLY_DISABLED = 3;
    public static final int PHYSICALLY_UP = 5;

    final boolean cutsThrough;

    private final Engine engine;
    private final Node node;
    private final int number;
    private final Client client;
    private final Transmitter transmitter;
    private final LaneMap laneMap = new LaneMap();
    private final @Nullable Lane[] lanes;
    private final PortRules rules = new PortRules();
    private final LinkChoices choices;
    private final PortLedger ledger;
    private @Nullable Lane latestLane;

    private boolean disabled;
    private @Nullable Link link;
    private @Nullable Port peer;

    /** Outlasts the cable, since the peer's packets may still be in the buffers. */
    private @Nullable Port creditor;

    private Packet.Receiver inlet = this;
    private @Nullable List<LinkTap> taps;
    private LinkRate rate = LinkRate.DEFAULT;
    private PortState state = PortState.DOWN;
    private LinkLayer layer = LinkLayer.INFINIBAND;
    private @Nullable Handshake handshake;

    /** Null until a manager asks, and each data lane has its usual part. */
    @Nullable
    BufferShares shares;

    /** By lane. Null while no head's life is limited. */
    private long @Nullable [] headLivesPs;

    public Port(Engine engine, Node node, int number, Client client) {
        this.engine = engine;
        this.node = node;
        this.number = number;
        this.client = client;
        cutsThrough = node instanceof Switch;
        transmitter = new Transmitter(engine, this, client);
        // Made last, so that what every packet touches lies together.
        lanes = new Lane[LANES];
        ledger = new PortLedger(this, transmitter, lanes);
        choices = new LinkChoices(this);
    }

    /** Before the port is cabled. A switch's port 0 has no link, and waits in Init at once. */
    public void speakOmniPath() {
        layer = LinkLayer.OMNI_PATH;
        rules.setMtuCap(layer.mtuCap());
        rules.setMtuCode(Lrh.MANAGEMENT_VL, Mtu.codeOf(Mad.LONGEST_BYTES));
        laneMap.channels = new Channels();
        handshake = new Handshake(this);
        rate = LinkRate.OMNI_PATH;
        state = number == 0 ? PortState.INIT : state;
    }

    public LinkLayer layer() {
        return layer;
    }

    /** Only an Omni-Path port has one. */
    public Handshake handshake() {
        return requireNonNull(handshake);
    }

    /** Whether the link may change to this width without training again. */
    boolean toleratesWidth(int lanesLeft) {
        boolean tolerates = handshake == null || handshake.toleratesWidth(lanesLeft);
        if (!tolerates) {
            handshake().announceDown(Handshake.WIDTH_POLICY);
        }
        return tolerates;
    }

    void plug(Link cable, Port other) {
        engine.check(link == null, "a port was cabled twice");
        link = cable;
        peer = other;
        creditor = other;
        rate = cable.fullRate();
    }

    void unplug() {
        link = null;
        peer = null;
    }

    /** Null takes the link down. */
    void setLink(@Nullable LinkRate trained) {

        state = trained == null ? PortState.DOWN : PortState.INIT;
        if (handshake != null && trained != null) {
            handshake.trained(trained);
        } else if (handshake != null) {
            handshake.wentDown();
        }
        if (trained == null) {
            ledger.totals.increment(PortCounter.LINK_DOWNED);
            transmitter.reconsider();
        } else {
            ledger.update();
            rate = trained;
        }
        if (node instanceof Switch relay) {
            relay.linkChanged();
        }
    }

    void recoverAt(LinkRate changed) {
        counters().increment(PortCounter.LINK_ERROR_RECOVERIES);
        rate = changed;
        endPort().report(EndPort.Reporter::rateChanged);
    }

    /** Goes back to Init while the link stays up, as when the fabric had not been managed yet. */
    public void awaitManager() {
        if (state != PortState.DOWN) {
            state = PortState.INIT;
            transmitter.reconsider();
            node.announce(this);
        }
    }

    boolean isDisabled() {
        return disabled;
    }

    /** Keeps the link down until {@link #enable}. */
    public void disable() {
        disabled = true;
        if (link != null) {
            link.train();
        }
    }

    /** Starts to poll for the peer, even if the link was up. */
    public void enable() {
        disabled = false;
        retrain();
    }

    /** Takes the link down. It comes back in Init, as both ends' {@link #choices} allow. */
    public void retrain() {
        if (link != null) {
            link.bounce();
        }
    }

    public LinkChoices choices() {
        return choices;
    }

    public PortRules rules() {
        return rules;
    }

    /** The end port that answers for this port. */
    public EndPort endPort() {
        return node.endPorts().get(node instanceof Switch ? 0 : number - 1);
    }

    /** False, and nothing changes, unless the step is from Init to Armed or from Armed to Active. */
    public boolean advanceTo(PortState next) {
        boolean legal = state != PortState.DOWN && next.ordinal() == state.ordinal() + 1;
        if (legal) {
            state = next;
            node.announce(this);
        }
        return legal;
    }

    public Node node() {
        return node;
    }

    public int number() {
        return number;
    }

    /** As users name it. */
    public String name() {
        return node.name() + ":" + number;
    }

    /** Null if no cable is plugged in. */
    public @Nullable Link link() {
        return link;
    }

    /** The port at the cable's other end, whether the link is up or not. */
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
        if (disabled) {
            return PHYSICALLY_DISABLED;
        }
        return state == PortState.DOWN ? PHYSICALLY_POLLING : PHYSICALLY_UP;
    }

    public Counters<PortCounter> counters() {
        ledger.update();
        return ledger.totals;
    }

    public PortLedger ledger() {
        return ledger;
    }

    public BufferShares bufferShares() {
        if (shares == null) {
            shares = new BufferShares(this);
        }
        return shares;
    }

    void resizeLanes() {
        for (Lane lane : lanes) {
            if (lane != null) {
                lane.credits.resize(bufferShares().capacity(lane.vl));
            }
        }
        transmitter.reconsider();
    }

    /** How many blocks of the far end's buffers this port's packets occupy. */
    public int creditsInUse() {
        int blocks = 0;
        for (Lane lane : lanes) {
            blocks += lane == null ? 0 : lane.credits.inUse(engine.nowPs());
        }
        return blocks;
    }

    /** Whether the lane has a packet that nothing under way will let it send. */
    public boolean isStarved(int vl) {
        return transmitter.isStarved(vl);
    }

    public Arbiter arbiter() {
        return transmitter.arbiter();
    }

    /** The arbiter's, without making one for a port that has never needed it. */
    public int highLimit() {
        return transmitter.highLimit();
    }

    public LaneMap laneMap() {
        return laneMap;
    }

    public long headLifePs(int vl) {
        return headLivesPs == null ? Engine.NEVER : headLivesPs[vl];
    }

    /** How long a packet may be held up at the head of a lane before it is discarded, or {@link Engine#NEVER}. */
    public void setHeadLifePs(int vl, long lifePs) {
        if (lifePs != headLifePs(vl)) {
            if (headLivesPs == null) {
                headLivesPs = new long[LANES];
                Arrays.fill(headLivesPs, Engine.NEVER);
            }
            headLivesPs[vl] = lifePs;
        }
    }

    /** For all lanes. */
    public void setHeadLifePs(long lifePs) {
        for (int vl = 0; vl < LANES; vl++) {
            setHeadLifePs(vl, lifePs);
        }
    }

    /** How long the port rests after each data packet. */
    public void setGapPs(long gapPs) {
        transmitter.gapPs = gapPs;
    }

    /** The lane has a packet to pull. The pull comes as an event of its own. */
    public void wake(int vl) {
        transmitter.wake(vl);
    }

    /** As {@link #wake}, but a free wire pulls at once. */
    void offer(int vl) {
        transmitter.offer(vl);
    }

    public void addTap(LinkTap tap) {
        taps = taps == null
                ? List.of(tap)
                : Stream.concat(taps.stream(), Stream.of(tap)).toList();
    }

    public void removeTap(LinkTap tap) {
        List<LinkTap> rest = taps == null
                ? List.of()
                : taps.stream().filter(other -> !other.equals(tap)).toList();
        taps = rest.isEmpty() ? null : rest;
    }

    /** What comes over the link goes to the receiver, which must pass it to this port or give up its buffer. */
    public void receiveThrough(Packet.Receiver receiver) {
        inlet = receiver;
    }

    boolean carries(int vl, Packet packet) {
        return vl == Lrh.MANAGEMENT_VL
                ? state != PortState.DOWN
                : state == PortState.ACTIVE && vl != LaneMap.NO_LANE && rules.fits(vl, packet);
    }

    void transmit(Lane lane, Packet packet, long sentPs) {
        lane.countSent(this, packet);
        for (int i = 0; taps != null && i < taps.size(); i++) {
            taps.get(i).sent(packet);
        }
        Port to = requireNonNull(peer);
        long tailPs = sentPs + CABLE_DELAY_PS;
        if (to.cutsThrough) {
            packet.cutThrough(engine, to.inlet, CABLE_DELAY_PS + SWITCH_DELAY_PS, tailPs);
        } else {
            packet.travel(engine, to.inlet, tailPs, tailPs);
        }
    }

    @Override
    public void arrive(Packet packet) {
        if (state == PortState.DOWN) {
            lose(packet, Cause.of("the link went down under it"));
            return;
        }
        countReceived(packet);
        rules.noteSound();
        for (int i = 0; taps != null && i < taps.size(); i++) {
            taps.get(i).received(packet);
        }
        if (state != PortState.INIT || packet.vl() == Lrh.MANAGEMENT_VL) {
            client.receive(packet);
        } else {
            lose(packet, Cause.of("the port is still in Init, where it takes only management packets"));
        }
    }

    /** The packet came in as these bytes, which have failed their check. */
    public void arriveDamaged(Packet packet, byte[] wire, Cause cause) {
        lane(packet.vl()).count(this, PortCounter.RCV_DATA, layer.dataUnits(packet));
        count(packet.vl(), PortCounter.RCV_PACKETS);
        for (int i = 0; taps != null && i < taps.size(); i++) {
            taps.get(i).receivedDamaged(wire);
        }
        discardArrival(packet, Discard.BAD_CRC, cause);
        if (rules.noteDamaged()) {
            ledger.totals.increment(PortCounter.LOCAL_LINK_INTEGRITY_ERRORS);
            endPort().report(reporter -> reporter.integrityLost(this));
        }
    }

    void countReceived(Packet packet) {
        lane(packet.vl()).countReceived(this, packet);
    }

    /** For the counters that each lane has too. */
    public void count(int vl, PortCounter counter) {
        lane(vl).count(this, counter, 1);
    }

    /** Ends a packet that was coming in, with no counter to show for it. */
    public void lose(Packet packet, Cause cause) {
        freeBuffer(packet, engine.nowPs());
        drop(packet, cause);
    }

    void discardArrival(Packet packet, Discard reason, Cause cause) {
        freeBuffer(packet, engine.nowPs());
        discard(packet, reason, cause);
    }

    /** Ends a packet that holds no buffer of this port's. */
    public void discard(Packet packet, Discard reason, Cause cause) {
        ledger.countError(packet, reason);
        drop(packet, cause);
    }

    void drop(Packet packet, Cause cause) {
        engine.journal().addSetback(Losses.kindOf(packet), name(), packet.flow(), cause);
        packet.release();
    }

    /** Makes room for a packet that the peer took no credits for. The peer then has that many fewer. */
    public void overdrawFor(Packet packet) {
        if (creditor != null && packet.vl() != Lrh.MANAGEMENT_VL) {
            creditor.lane(packet.vl()).credits.overdraw(Credits.blocksFor(packet));
        }
    }

    /** A packet that came in here will have left its buffer at the given time. */
    public void freeBuffer(Packet packet, long atPs) {
        int vl = packet.vl();
        if (creditor != null && vl != Lrh.MANAGEMENT_VL) {
            creditor.transmitter.giveCredits(creditor.lane(vl), Credits.blocksFor(packet), atPs + CABLE_DELAY_PS);
        }
    }

    Lane lane(int vl) {
        Lane lane = latestLane;
        return lane != null && lane.vl == vl ? lane : otherLane(vl);
    }

    private Lane otherLane(int vl) {
        Lane lane = lanes[vl];
        if (lane == null) {
            lane = lanes[vl] = new Lane(vl);
            if (shares != null) {
                lane.credits.resize(shares.capacity(vl));
            }
        }
        latestLane = lane;
        return lane;
    }

    @Nullable
    Lane usedLane(int vl) {
        return lanes[vl];
    }
}
