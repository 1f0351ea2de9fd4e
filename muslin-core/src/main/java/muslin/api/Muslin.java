package muslin.api;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import muslin.adapter.Adapter;
import muslin.cluster.Host;
import muslin.cluster.Places;
import muslin.cluster.PortSnapshot;
import muslin.cluster.fault.Faults;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.fabric.Port;
import muslin.text.Nearest;

/**
 * A fabric: hosts, switches and links, live or in virtual time.
 *
 * {@snippet :
 * try (Muslin fabric = Muslin.builder().topology("star:2").virtual()) {
 *     Device device = fabric.open("node1");
 * }
 * }
 *
 * <p>Hosts are {@code node1}, {@code node2} and so on, and switches {@code switch1} and so on. Both also answer to a
 * GUID or a description. A <em>place</em> is one of them, or {@code NODE:PORT}. Any thread may use a live fabric and
 * its objects.
 */
public final class Muslin implements AutoCloseable {
    private final Model model;
    private final long seed;
    private final Faults faults;
    private List<Incident> lastIncidents = List.of();

    Muslin(Model model, long seed) {
        this.model = model;
        this.seed = seed;
        faults = model.call(Faults::new);
    }

    /** Begins the description of a fabric. */
    public static MuslinBuilder builder() {
        return new MuslinBuilder();
    }

    /** What the fabric's random choices follow. */
    public long seed() {
        return seed;
    }

    /** The names of the hosts. */
    public List<String> hosts() {
        return model.call(cluster -> cluster.hosts().stream().map(Host::name).toList());
    }

    /** Opens an adapter's port: {@code NODE:PORT}, or a host's first. */
    public Device open(String place) {
        return model.call(cluster -> {
            Port link = new Places(cluster).links(place).getFirst();
            if (!(link.node() instanceof Adapter adapter) || adapter.isRouter()) {
                throw new IllegalArgumentException("'" + place + "' is not on a host");
            }
            return new Device(model, adapter, link.number(), seed);
        });
    }

    /** How much of the fabric's time has passed. In a live fabric that may be less than the wall clock's. */
    public Duration elapsed() {
        return Duration.ofNanos(model.call(cluster -> cluster.engine().elapsedNs()));
    }

    /** Lets so much of the fabric's time pass. */
    public void sleep(Duration time) {
        long timePs = Model.picoseconds(time);
        if (timePs == 0) {
            return;
        }
        var passed = new Inbox<Duration>(1);
        model.run(cluster -> new Timer(cluster.engine(), () -> passed.add(time)).start(timePs));
        model.await(passed, Engine.NEVER / 2);
    }

    /** Sets a fault, which lasts for its own time or until it is closed. */
    public InjectedFault inject(FaultSpec fault) {
        return new InjectedFault(model, faults, model.call(_ -> faults.add(fault.plan())));
    }

    /** The port and transport counters, by the names that {@code muslin counters} gives them. A node's ports add up. */
    public Map<String, Long> counters(String place) {
        return sum(place, port -> Stream.of(port.counters(), port.transport()));
    }

    /** The counters that are kept for each virtual lane. The map is empty if the lane has never been used. */
    public Map<String, Long> counters(String place, int lane) {
        return sum(place, port -> Stream.ofNullable(port.lanes().get(lane)));
    }

    /** One of the {@link #counters(String)}, such as {@code port_xmit_packets} or {@code rc_resends}. */
    public long counter(String place, String name) {
        return Nearest.choice(
                        "a counter of " + place,
                        name,
                        List.copyOf(counters(place).entrySet()),
                        Map.Entry::getKey)
                .getValue();
    }

    private Map<String, Long> sum(String place, Function<PortSnapshot, Stream<Map<String, Long>>> groups) {
        var sums = new LinkedHashMap<String, Long>();
        model
                .call(cluster -> new Places(cluster)
                        .ports(place).stream().map(PortSnapshot::of).toList())
                .stream()
                .flatMap(groups)
                .forEach(group -> group.forEach((name, count) -> sums.merge(name, count, Long::sum)));
        return Collections.unmodifiableMap(sums);
    }

    /** What has gone wrong and why, oldest first, as {@code muslin why} tells it. A closed fabric still answers. */
    public synchronized List<Incident> why() {
        return model.isClosed() ? lastIncidents : model.call(cluster -> Incident.of(cluster, null));
    }

    /** What has gone wrong on one host, or to its packets. */
    public List<Incident> why(String host) {
        return model.call(cluster -> Incident.of(cluster, new Places(cluster).host(host)));
    }

    /**
     * Prepares a native program that sees the host's adapter, name and address. The fabric must be live. The process
     * is the caller's to end: if it outlives the fabric, it finds its device gone.
     */
    public ProcessBuilder command(String host, String... words) {
        if (words.length == 0) {
            throw new IllegalArgumentException("give the program to run on " + host);
        }
        return live().command(
                        model.call(cluster -> new Places(cluster).host(host).name()), List.of(words));
    }

    /** The loopback address at which the TCP servers of a host's native programs listen. The fabric must be live. */
    public InetAddress address(String host) {
        return live().address(host);
    }

    private LiveModel live() {
        model.checkOpen();
        if (model instanceof LiveModel live) {
            return live;
        }
        throw new IllegalStateException("native programs need a live fabric, and this one runs in virtual time");
    }

    /** Stops the fabric, and with it all its devices. */
    @Override
    public synchronized void close() {
        lastIncidents = why();
        model.close();
    }
}
