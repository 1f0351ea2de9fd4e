package muslin.cli.simulate;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import muslin.cli.config.FlowSettings;
import muslin.cli.config.HostList;
import muslin.cli.config.Yaml;
import muslin.cluster.Cluster;
import muslin.cluster.Host;
import muslin.cluster.Places;
import muslin.cluster.traffic.FlowPlan;
import muslin.cluster.traffic.Patterns;
import muslin.cluster.traffic.Workload;
import muslin.text.Amounts;
import muslin.text.Numbers;
import muslin.text.Times;

/** The keys of a scenario that make flows. */
final class ScenarioFlows {
    private static final List<String> COMMON_KEYS = List.of("size", "sl", "start", "rate");

    private final Cluster cluster;
    private final Workload workload;
    private final boolean hasTimeLimit;
    private final SplittableRandom random;

    ScenarioFlows(Cluster cluster, Workload workload, boolean hasTimeLimit) {
        this.cluster = cluster;
        this.workload = workload;
        this.hasTimeLimit = hasTimeLimit;
        random = new SplittableRandom(cluster.options().seed());
    }

    /** In the order of the file. */
    void add(Yaml.Mapping file) {
        file.entries().forEach((key, value) -> {
            Consumer<Yaml> reader = switch (key) {
                case "flows" -> this::addFlow;
                case "incast" -> this::addIncast;
                case "permutation" -> this::addPermutation;
                case "all-to-all" -> this::addAllToAll;
                case "ring-allreduce" -> this::addRingAllreduce;
                default -> _ -> {};
            };
            value.list().forEach(entry -> entry.check(() -> reader.accept(entry)));
        });
    }

    private void addFlow(Yaml value) {
        Yaml.Mapping entry = entry(value, "from", "to");
        patterns(entry).pairs(List.of(host(entry, "from"), host(entry, "to")));
    }

    private void addIncast(Yaml value) {
        Yaml.Mapping entry = entry(value, "from", "to");
        patterns(entry).incast(HostList.orAll(entry, "from", cluster), host(entry, "to"));
    }

    private void addPermutation(Yaml value) {
        Yaml.Mapping entry = entry(value, "hosts");
        patterns(entry).permutation(HostList.orAll(entry, "hosts", cluster), random);
    }

    private void addAllToAll(Yaml value) {
        Yaml.Mapping entry = entry(value, "hosts", "at-once");
        long atOnce = entry.get(
                "at-once", text -> Numbers.whole("at-once", text, 1, Integer.MAX_VALUE), (long) Integer.MAX_VALUE);
        patterns(entry).allToAll(HostList.orAll(entry, "hosts", cluster), (int) atOnce);
    }

    private void addRingAllreduce(Yaml value) {
        Yaml.Mapping entry = entry(value, "hosts");
        entry.require("size");
        patterns(entry).ringAllreduce(HostList.orAll(entry, "hosts", cluster));
    }

    private static Yaml.Mapping entry(Yaml value, String... ownKeys) {
        return value.mapping(
                Stream.concat(Stream.of(ownKeys), COMMON_KEYS.stream()).toArray(String[]::new));
    }

    private Patterns patterns(Yaml.Mapping entry) {
        if (entry.get("size") == null && !hasTimeLimit) {
            throw entry.whole().mistake("a flow without a size never ends: give a size, or the scenario a time-limit");
        }
        var settings = new FlowSettings(
                entry.get("size", Amounts::parseBytes, FlowPlan.ENDLESS),
                entry.get("sl", FlowSettings::parseSl, 0),
                entry.get("start", Times::parsePs, 0L),
                entry.get("rate", Amounts::parseGbps, FlowPlan.UNLIMITED));
        return new Patterns(workload, settings::plan);
    }

    private Host host(Yaml.Mapping entry, String key) {
        return entry.require(key).as(new Places(cluster)::host);
    }
}
