package muslin.cli.simulate;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import muslin.FabricSetup;
import muslin.cli.config.CaptureFile;
import muslin.cli.config.FabricFlags;
import muslin.cli.config.Yaml;
import muslin.cluster.Cluster;
import muslin.cluster.fault.Faults;
import muslin.cluster.simulation.Simulation;
import muslin.cluster.traffic.ConnectionMatrix;
import muslin.cluster.traffic.Workload;
import muslin.engine.Engine;
import muslin.text.Times;
import org.jspecify.annotations.Nullable;

/** Makes a simulation of the options, the configuration file and the scenario. */
final class Scenario {
    private static final List<String> OWN_KEYS = List.of(
            "flows",
            "incast",
            "permutation",
            "all-to-all",
            "ring-allreduce",
            "traffic",
            "routes",
            "ack-timeout",
            "time-limit",
            Sweep.KEY);
    static final String[] KEYS =
            Stream.concat(FabricFlags.KEYS.stream(), OWN_KEYS.stream()).toArray(String[]::new);

    private final FabricFlags flags;
    private final Yaml.@Nullable Mapping config;
    private final @Nullable Path matrix;
    private final @Nullable Long limitPs;

    /** The matrix and the limit, if given, take the place of the scenario's. */
    Scenario(FabricFlags flags, @Nullable Path matrix, @Nullable Long limitPs) {
        if (flags.web != null) {
            throw new IllegalArgumentException("--web is for a live fabric: a simulation has --report");
        }
        this.flags = flags;
        this.matrix = matrix;
        this.limitPs = limitPs;
        config = flags.readFile();
    }

    static long parseLimitPs(String text) {
        long ps = Times.parsePs(text);
        if (ps == 0) {
            throw new IllegalArgumentException("the time limit must be more than 0");
        }
        return ps;
    }

    @Nullable
    CaptureFile capture(Yaml.@Nullable Mapping file) {
        return flags.capture(withConfig(file, "capture"));
    }

    Simulation prepare(Yaml.@Nullable Mapping file) {
        FabricSetup setup = flags.setup(withConfig(file, "topology"));
        if (!setup.options().managed()) {
            throw new IllegalArgumentException(
                    "a simulation runs no programs, so it needs the built-in subnet manager: leave out sm");
        }
        if (setup.udp() != null) {
            throw new IllegalArgumentException(
                    "a simulation runs in virtual time, off the real network: leave out udp");
        }
        var cluster = new Cluster(new Engine(), setup.options(), 0);
        Faults faults = setup.applyTo(cluster);
        var workload = new Workload(cluster.engine());
        long ownLimit = file == null ? Engine.NEVER : file.get("time-limit", Scenario::parseLimitPs, Engine.NEVER);
        long limit = limitPs == null ? ownLimit : limitPs;
        if (file != null) {
            file.ifPresent("ack-timeout", time -> workload.setAckTimeoutPs(time.as(Times::parsePs)));
            ScenarioRoutes.apply(file.list("routes"), cluster);
            new ScenarioFlows(cluster, workload, limit != Engine.NEVER).add(file);
        }
        if (matrix != null) {
            ConnectionMatrix.read(matrix, cluster.hosts(), workload);
        } else if (file != null) {
            file.ifPresent("traffic", path -> addMatrix(path, cluster, workload));
        }
        if (workload.flows().isEmpty()) {
            throw requireNonNull(file)
                    .whole()
                    .mistake("there are no flows: give one of "
                            + String.join(", ", OWN_KEYS.subList(0, OWN_KEYS.indexOf("traffic") + 1)));
        }
        return new Simulation(cluster, faults, workload, limit);
    }

    private static void addMatrix(Yaml path, Cluster cluster, Workload workload) {
        path.check(() -> ConnectionMatrix.read(path.directory().resolve(path.text()), cluster.hosts(), workload));
    }

    /** The scenario's keys over the configuration file's. Paths are relative to whichever has the given key. */
    private Yaml.@Nullable Mapping withConfig(Yaml.@Nullable Mapping file, String pathKey) {
        if (config == null || file == null) {
            return file == null ? config : file;
        }
        var entries = new LinkedHashMap<>(config.entries());
        entries.putAll(file.entries());
        return new Yaml.Mapping(file.get(pathKey) == null ? config.whole() : file.whole(), entries);
    }
}
