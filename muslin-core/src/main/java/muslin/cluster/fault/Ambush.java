package muslin.cluster.fault;

import static java.util.Objects.requireNonNull;

import java.util.SplittableRandom;
import muslin.cluster.Cluster;
import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.engine.Journal;
import muslin.engine.Timer;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.wire.Framing;
import muslin.wire.Packet;
import muslin.wire.PacketPool;
import org.jspecify.annotations.Nullable;

/** One packet fault in one direction of one link. A packet that it holds keeps its credits, as on a long cable. */
final class Ambush implements Packet.Receiver {
    /** How long a reordered packet waits for another to overtake it. */
    private static final long OVERTAKING_PS = Engine.MILLISECOND;

    final Port port;
    Packet.Receiver next;

    private final Engine engine;
    private final PacketPool packets;
    private final Fault fault;
    private final SplittableRandom random;
    private final Timer patience;
    private final Packet.Receiver onward = this::passOn;
    private long matched;
    private @Nullable Packet awaitsOvertaking;
    /** When the last delayed packet goes on. Those behind it wait as long. */
    private long delayedUntilPs;

    private int delayed;

    Ambush(Cluster cluster, Fault fault, Port port, SplittableRandom random) {
        this.fault = fault;
        this.port = port;
        this.random = random;
        engine = cluster.engine();
        packets = cluster.packets();
        patience = new Timer(engine, this::releaseOvertaken);
        next = port;
    }

    @Override
    public void arrive(Packet packet) {
        if (picks(packet) && strike(packet)) {
            fault.fired++;
            if (fault.plan.nth != FaultPlan.UNSET) {
                fault.end();
            }
        } else if (delayed > 0) {
            delay(packet, 0);
        } else {
            next.arrive(packet);
            releaseOvertaken();
        }
    }

    private boolean picks(Packet packet) {
        FaultPlan plan = fault.plan;
        if (fault.state != Fault.State.ACTIVE || port.state() == PortState.DOWN || !plan.matches(packet)) {
            return false;
        }
        return plan.nth != FaultPlan.UNSET ? ++matched >= plan.nth : random.nextDouble() < plan.rate;
    }

    /** False if the packet is spared after all. */
    private boolean strike(Packet packet) {
        FaultKind kind = fault.plan.kind;
        if (kind == FaultKind.DROP || kind == FaultKind.SILENCE) {
            port.lose(packet, Cause.of("%s lost it on the link", fault.title()));
            return true;
        }
        // The sender may reuse its buffer before this packet gets anywhere.
        if (awaitsOvertaking != null || !packet.fetchPayload()) {
            return false;
        }
        switch (kind) {
            case CORRUPT -> corrupt(packet);
            case DUPLICATE -> duplicate(packet);
            case REORDER -> reorder(packet);
            default -> delay(packet, fault.plan.byPs);
        }
        return true;
    }

    /** The headers are spared, so that a capture still shows which packet it was. */
    private void corrupt(Packet packet) {
        Framing framing = port.endPort().address().addressing().framing();
        byte[] wire = requireNonNull(framing.encode(packet));
        int bit = random.nextInt(8 * framing.headers(packet).length, 8 * framing.checkedBytes(packet));
        wire[bit / 8] ^= (byte) (1 << (bit % 8));
        try {
            framing.decode(wire, packets).release();
            engine.check(false, "a flipped bit passed the CRC");
        } catch (Framing.MalformedException damage) {
            port.arriveDamaged(packet, wire, Cause.of("it failed its CRC, since %s flipped a bit", fault.title()));
        }
    }

    private void duplicate(Packet packet) {
        Packet twin = packet.copy();
        port.overdrawFor(twin);
        next.arrive(packet);
        next.arrive(twin);
    }

    private void reorder(Packet packet) {
        engine.journal()
                .addSetback(Journal.Kind.FAULT, port.name(), packet.flow(), Cause.of("%s held it back", fault.title()));
        if (fault.plan.byPs == FaultPlan.UNSET) {
            awaitsOvertaking = packet;
            patience.start(OVERTAKING_PS);
        } else {
            packet.travel(
                    engine,
                    late -> next.arrive(late),
                    engine.nowPs() + fault.plan.byPs,
                    packet.tailPs() + fault.plan.byPs);
        }
    }

    private void releaseOvertaken() {
        Packet late = awaitsOvertaking;
        if (late != null) {
            awaitsOvertaking = null;
            patience.stop();
            next.arrive(late);
        }
    }

    private void delay(Packet packet, long byPs) {
        long waitPs = Math.max(byPs, delayed++ > 0 ? delayedUntilPs - engine.nowPs() : 0);
        delayedUntilPs = engine.nowPs() + waitPs;
        packet.travel(engine, onward, delayedUntilPs, packet.tailPs() + waitPs);
    }

    private void passOn(Packet packet) {
        delayed--;
        next.arrive(packet);
    }

    /** Runs the action once no packet waits here. */
    void whenEmpty(Runnable action) {
        if (delayed > 0 || awaitsOvertaking != null) {
            new Timer(engine, () -> whenEmpty(action))
                    .start(delayed > 0 ? delayedUntilPs - engine.nowPs() : OVERTAKING_PS);
        } else {
            action.run();
        }
    }
}
