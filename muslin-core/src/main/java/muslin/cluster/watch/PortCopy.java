package muslin.cluster.watch;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import muslin.adapter.AdapterPort;
import muslin.engine.Counters;
import muslin.fabric.LinkRate;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.fabric.PortState;
import muslin.transport.TransportCounter;
import org.jspecify.annotations.Nullable;

/** One port's counters, copied into the same place each time. */
public final class PortCopy {
    private static final PortCounter[] OWN = PortCounter.values();
    private static final PortCounter[] PER_LANE = PortCounter.PER_LANE.toArray(PortCounter[]::new);
    private static final TransportCounter[] TRANSPORT = TransportCounter.values();
    private static final long[] NONE = {};

    private final Port port;
    private final long[] own = new long[OWN.length];
    private final long[] transport;
    private final long[][] lanes = new long[Port.LANES][];
    private @Nullable Port peer;
    private int lid;
    private PortState state = PortState.DOWN;
    private LinkRate rate = LinkRate.DEFAULT;

    PortCopy(Port port) {
        this.port = port;
        transport = port.endPort() instanceof AdapterPort ? new long[TRANSPORT.length] : NONE;
        Arrays.fill(lanes, NONE);
    }

    void read() {
        peer = port.peer();
        lid = Chart.shownLid(port.endPort());
        state = port.state();
        rate = port.rate();
        copy(port.counters(), OWN, own);
        if (port.endPort() instanceof AdapterPort adapter) {
            copy(adapter.counters(), TRANSPORT, transport);
        }
        for (int vl = 0; vl < Port.LANES; vl++) {
            Counters<PortCounter> lane = port.ledger().laneCounters(vl);
            if (lane != null) {
                lanes[vl] = hasUsed(vl) ? lanes[vl] : new long[PER_LANE.length];
                copy(lane, PER_LANE, lanes[vl]);
            }
        }
    }

    private static <C extends Enum<C>> void copy(Counters<C> counters, C[] catalogue, long[] into) {
        for (C counter : catalogue) {
            into[counter.ordinal()] = counters.get(counter);
        }
    }

    public String node() {
        return port.node().name();
    }

    public int number() {
        return port.number();
    }

    public boolean isCabled() {
        return peer != null;
    }

    /** Of a cabled port. */
    public String peerName() {
        return requireNonNull(peer).name();
    }

    public int lid() {
        return lid;
    }

    public PortState state() {
        return state;
    }

    public LinkRate rate() {
        return rate;
    }

    public long count(PortCounter counter) {
        return own[counter.ordinal()];
    }

    public boolean hasUsed(int vl) {
        return lanes[vl].length > 0;
    }

    public long laneCount(int vl, PortCounter counter) {
        return lanes[vl][counter.ordinal()];
    }

    public boolean hasTransport() {
        return transport.length > 0;
    }

    public long transportCount(TransportCounter counter) {
        return transport[counter.ordinal()];
    }
}
