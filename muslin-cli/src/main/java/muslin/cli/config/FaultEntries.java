package muslin.cli.config;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import muslin.cluster.fault.FaultKind;
import muslin.cluster.fault.FaultPlan;
import muslin.cluster.fault.Faults;

/** The {@code faults} of a YAML file. */
final class FaultEntries {
    private static final String[] KEYS = Stream.concat(Stream.of("kind", "place"), FaultPlan.OPTIONS.stream())
            .toArray(String[]::new);

    private FaultEntries() {}

    /** Reads the entries now, and returns what sets them once there is a cluster. */
    static Consumer<Faults> read(List<Yaml> entries) {
        List<FaultPlan> plans =
                entries.stream().map(entry -> plan(entry.mapping(KEYS))).toList();
        return faults -> {
            for (int i = 0; i < plans.size(); i++) {
                FaultPlan plan = plans.get(i);
                entries.get(i).blamed(() -> faults.add(plan));
            }
        };
    }

    private static FaultPlan plan(Yaml.Mapping entry) {
        var plan = new FaultPlan(
                entry.require("kind").as(FaultKind::parse),
                entry.require("place").text());
        for (String option : FaultPlan.OPTIONS) {
            entry.get(option, value -> plan.with(option, value), plan);
        }
        return plan;
    }
}
