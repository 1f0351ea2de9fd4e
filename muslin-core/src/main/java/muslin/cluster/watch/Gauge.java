package muslin.cluster.watch;

import java.util.EnumSet;
import muslin.cluster.simulation.PortLoad;
import muslin.engine.Counters;
import muslin.fabric.Link;
import muslin.fabric.LinkRate;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import org.jspecify.annotations.Nullable;

/** What one port has been doing between the last two looks at it. Rates are in model time. */
public final class Gauge {
    /** The state of the port's link. */
    public enum Health {
        UP,
        DEGRADED,
        /** Up, and waiting for a subnet manager. */
        INACTIVE,
        DOWN,
        UNCABLED
    }

    private static final PortCounter[] ERRORS =
            EnumSet.range(PortCounter.SYMBOL_ERRORS, PortCounter.VL15_DROPPED).toArray(PortCounter[]::new);

    final Port port;
    private final int index;
    private @Nullable Port peer;
    private LinkRate rate = LinkRate.DEFAULT;
    private Health health = Health.UNCABLED;
    private long seenPs;
    private long sentBytes;
    private long waitTicks;
    private long errors;
    private double bytesPerPs;
    private double waiting;

    Gauge(Port port, int index, long nowPs) {
        this.port = port;
        this.index = index;
        seenPs = nowPs;
        sentBytes = PortLoad.sentBytes(port);
        waitTicks = port.counters().get(PortCounter.XMIT_WAIT);
    }

    void read(long nowPs) {
        peer = port.peer();
        rate = port.rate();
        health = healthOf(port);
        Counters<PortCounter> counters = port.counters();
        errors = 0;
        for (PortCounter error : ERRORS) {
            errors += counters.get(error);
        }
        if (nowPs != seenPs) {
            double spanPs = (double) (nowPs - seenPs);
            long sent = PortLoad.sentBytes(port);
            long waited = counters.get(PortCounter.XMIT_WAIT);
            bytesPerPs = growth(sentBytes, sent) / spanPs;
            waiting = Math.min(1, growth(waitTicks, waited) * port.layer().xmitWaitPs(rate) / spanPs);
            sentBytes = sent;
            waitTicks = waited;
            seenPs = nowPs;
        }
    }

    /** A counter that has fallen was cleared. */
    private static double growth(long before, long now) {
        return (double) (now < before ? now : now - before);
    }

    private static Health healthOf(Port port) {
        Link link = port.link();
        if (link == null) {
            return Health.UNCABLED;
        }
        return switch (port.state()) {
            case DOWN -> Health.DOWN;
            case INIT, ARMED -> Health.INACTIVE;
            case ACTIVE -> port.rate().equals(link.fullRate()) ? Health.UP : Health.DEGRADED;
        };
    }

    /** As {@link Chart} counts ports. */
    public int index() {
        return index;
    }

    public String name() {
        return port.name();
    }

    public @Nullable String peerName() {
        return peer == null ? null : peer.name();
    }

    public LinkRate rate() {
        return rate;
    }

    public Health health() {
        return health;
    }

    public double gbps() {
        return bytesPerPs * 8000;
    }

    /** The share of the link's present rate that the port's packets took. */
    public double load() {
        return Math.min(1, bytesPerPs * rate.femtosecondsPerByte() / 1000);
    }

    /** The share of the time for which the port had a packet and could not send it. */
    public double waiting() {
        return waiting;
    }

    /** The sum of the error counters. */
    public long errors() {
        return errors;
    }

    /** Whether there is nothing to say of the port. */
    public boolean isQuiet() {
        return bytesPerPs == 0 && waiting == 0 && errors == 0 && (health == Health.UP || health == Health.UNCABLED);
    }
}
