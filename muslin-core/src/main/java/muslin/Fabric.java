package muslin;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Function;
import muslin.capture.Capture;
import muslin.cluster.Census;
import muslin.cluster.Cluster;
import muslin.cluster.ClusterOptions;
import muslin.cluster.Explanation;
import muslin.cluster.Places;
import muslin.cluster.PortSnapshot;
import muslin.cluster.Takeover;
import muslin.cluster.WriteStream;
import muslin.cluster.console.Console;
import muslin.cluster.console.Verb;
import muslin.cluster.fault.Faults;
import muslin.cluster.traffic.Workload;
import muslin.cluster.watch.PortMoment;
import muslin.cluster.watch.Survey;
import muslin.engine.Engine;
import muslin.kernel.Inventory;
import muslin.live.Installation;
import muslin.live.Job;
import muslin.live.LiveFabric;
import muslin.sm.SubnetManager;
import muslin.transport.VerbsException;
import org.jspecify.annotations.Nullable;

/** A running fabric. Any thread may call it. A name that fits nothing gives an {@link IllegalArgumentException}. */
public final class Fabric implements AutoCloseable {
    private static final long SURVEY_PAUSE_NS = 300_000;

    private final String name;
    private final LiveFabric live;

    private final Faults faults;
    private final Console console;
    private final Captures captures;
    private final List<Thread> helpers = new CopyOnWriteArrayList<>();
    private final List<Process> managers = new CopyOnWriteArrayList<>();
    private final List<Runnable> lastActions = new CopyOnWriteArrayList<>();

    private Fabric(String name, LiveFabric live, Faults faults, Console console) {
        this.console = console;
        this.name = name;
        this.live = live;
        this.faults = faults;
        captures = new Captures(live);
    }

    public static Fabric start(String name, FabricSetup setup, Installation installation)
            throws IOException, InterruptedException {
        var cluster = new Cluster(new Engine(), setup.options(), LiveFabric.COPY_HOLD_PS);
        Faults faults = setup.applyTo(cluster);
        return new Fabric(
                name, LiveFabric.start(name, cluster, setup.udp(), installation), faults, new Console(cluster, faults));
    }

    /** Sets, lists or clears faults. The action must not keep its argument. */
    public <T> T faults(Function<Faults, T> action) {
        return live.call(_ -> action.apply(faults));
    }

    /** What has gone wrong, oldest first: on one host and to its packets, or with null anywhere. */
    public List<Explanation> explanations(@Nullable String host, boolean routineToo, boolean forget) {
        return live.call(cluster -> {
            List<Explanation> found =
                    Explanation.of(cluster, host == null ? null : new Places(cluster).host(host), routineToo);
            if (forget) {
                cluster.engine().journal().clear();
            }
            return found;
        });
    }

    /** Carries out a command of ibsim's console, and returns what it prints. */
    public String console(Verb verb, String arguments) {
        return live.call(_ -> console.execute(verb, arguments));
    }

    public Inventory inventory(String host) {
        return live.inventory(host);
    }

    /** Captures a place's links, or with null those of all hosts. {@link #write(Capture, OutputStream)} must follow. */
    public Capture startCapture(@Nullable String place, Capture.Options options) {
        return captures.start(place, options);
    }

    /** Writes the capture until it or the fabric ends, and returns the number of packets. */
    public long write(Capture capture, OutputStream out) throws IOException, InterruptedException {
        return captures.write(capture, out);
    }

    /** {@link #close} waits for the thread, however long it takes. */
    public void awaitOnClose(Thread helper) {
        helpers.add(helper);
    }

    /** {@link #close} kills the process first, since it writes to the fabric's directory. */
    public void endOnClose(Process manager) {
        managers.add(manager);
    }

    public ClusterOptions options() {
        return live.call(Cluster::options);
    }

    /** Leaves the ports in Init for a real manager, unless the built-in one has not been running. */
    public void dismissBuiltInManager() {
        live.call(cluster -> {
            Optional.ofNullable(cluster.manager()).ifPresent(SubnetManager::resign);
            return cluster;
        });
    }

    public Takeover takeover(String host) {
        return live.call(cluster -> Takeover.of(cluster, new Places(cluster).host(host)));
    }

    /** The action runs once the fabric has stopped. */
    public void onClose(Runnable action) {
        lastActions.add(action);
    }

    /** Takes one walk, and lets the model run between its slices. */
    public void survey(Survey survey) {
        while (live.call(survey::advance)) {
            LockSupport.parkNanos(SURVEY_PAUSE_NS);
        }
    }

    public PortMoment moment(String place) {
        return live.call(cluster -> PortMoment.of(cluster, place));
    }

    public String name() {
        return name;
    }

    public Path directory() {
        return live.directory();
    }

    public Census census() {
        return live.call(Census::of);
    }

    public LiveFabric.Attachments attachments() {
        return live.attachments();
    }

    /** The ports of a node, the one of {@code NODE:PORT}, or with null all cabled ports, at one moment. */
    public List<PortSnapshot> ports(@Nullable String place) {
        return live.call(cluster -> (place == null
                        ? cluster.nodes().stream()
                                .flatMap(node -> node.ports().stream())
                                .filter(port -> port.peer() != null)
                        : new Places(cluster).ports(place).stream())
                .map(PortSnapshot::of)
                .toList());
    }

    /** The name of the host that answers to the text. */
    public String hostName(String text) {
        return live.call(cluster -> new Places(cluster).host(text).name());
    }

    /** A directory that stands for the host's {@code /sys}, and is kept current from now on. */
    public Path sysfs(String host) {
        return live.sysfs(host);
    }

    /** Prepares a command that runs on the host. */
    public ProcessBuilder command(String host, List<String> words) {
        var command = new ArrayList<>(live.onHost(hostName(host)));
        command.addAll(words);
        return new ProcessBuilder(command);
    }

    /** Starts the command that this process exists for. */
    public Job startJob(String host, List<byte[]> command) throws IOException {
        return live.startJob(hostName(host), command);
    }

    /** Moves built-in traffic between two hosts, and tells whether every byte arrived. */
    public boolean write(String from, String to, long bytes) {
        var intact = new CompletableFuture<Boolean>();
        return live.call(cluster -> {
                    var places = new Places(cluster);
                    try {
                        new WriteStream(cluster.engine(), places.host(from), places.host(to), bytes, intact::complete)
                                .start();
                    } catch (VerbsException refusal) {
                        intact.completeExceptionally(refusal);
                    }
                    return intact;
                })
                .join();
    }

    /** Starts the flows that the filler adds. It must not keep its arguments. {@link Traffic#await} must follow. */
    public Traffic startTraffic(BiConsumer<Cluster, Workload> filler) {
        return live.call(cluster -> new Traffic(live, cluster, filler));
    }

    public boolean isClosed() {
        return live.isClosed();
    }

    @Override
    public void close() throws IOException {
        try {
            for (Process manager : managers) {
                manager.destroyForcibly().waitFor();
            }
            live.close();
            captures.finish();
            lastActions.forEach(Runnable::run);
            for (Thread helper : helpers) {
                helper.join();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while stopping the fabric", interrupted);
        }
    }
}
