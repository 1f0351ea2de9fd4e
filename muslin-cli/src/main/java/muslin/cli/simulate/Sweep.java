package muslin.cli.simulate;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import muslin.cli.config.Yaml;
import muslin.text.Nearest;
import muslin.text.Numbers;
import org.jspecify.annotations.Nullable;

/** The runs of a scenario: one for each combination of the values under its {@code sweep}. The last key varies fastest. */
final class Sweep {
    static final String KEY = "sweep";

    private static final int MOST_RUNS = 100_000;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18}) ?\\.\\. ?(\\d{1,18})");

    /** Runs count from 1. Only a simulation of a matrix alone has no file. */
    record Variant(int number, Map<String, String> parameters, Yaml.@Nullable Mapping file) {}

    /** Every {@code count}th run, from run {@code index} on. */
    record Shard(int index, int count) {
        static Shard parse(String text) {
            String[] parts = text.split("/", -1);
            if (parts.length != 2) {
                throw new IllegalArgumentException("'" + text + "' is not a shard: give I/N, as in 2/8");
            }
            int count = (int) Numbers.whole("the number of shards", parts[1], 1, MOST_RUNS);
            return new Shard((int) Numbers.whole("the shard", parts[0], 0, count), count);
        }

        /** Shard 0 is shard N, so that job arrays may count from either 0 or 1. */
        boolean has(int number) {
            return number % count == index % count;
        }
    }

    private record Axis(Yaml key, List<Yaml> values) {}

    private final @Nullable Yaml scenario;
    private final List<Axis> axes = new ArrayList<>();
    private int size = 1;

    /** An option would hide every value of its key, so sweeping one that {@code isOption} is refused. */
    Sweep(@Nullable Yaml scenario, Predicate<String> isOption) {
        this.scenario = scenario;
        Yaml sweep = scenario == null ? null : scenario.mapping(Scenario.KEYS).get(KEY);
        if (sweep != null) {
            sweep.forEachEntry((key, values) -> add(key, values, isOption));
        }
    }

    private void add(Yaml key, Yaml values, Predicate<String> isOption) {
        List<String> sweepable =
                Stream.of(Scenario.KEYS).filter(name -> !name.equals(KEY)).toList();
        String top = key.as(
                path -> Nearest.choice("a key of a scenario", path.split("\\.", -1)[0], sweepable, same -> same));
        if (Nearest.isSame(top, key.text()) && isOption.test(top)) {
            throw key.mistake("--" + top + " overrides every value of this sweep: leave out one of them");
        }
        if (axes.stream().anyMatch(axis -> Nearest.isSame(axis.key.text(), key.text()))) {
            throw key.mistake("'" + key.text() + "' is given twice");
        }
        List<Yaml> all = values.list().stream()
                .flatMap(Sweep::expanded)
                .limit(MOST_RUNS + 1)
                .toList();
        if (all.isEmpty() || all.getFirst().source().isEmpty()) {
            throw key.mistake("give the values as a list, as in [1, 2, 4]");
        }
        if ((long) size * all.size() > MOST_RUNS) {
            throw key.mistake("that makes more than " + MOST_RUNS + " runs");
        }
        size *= all.size();
        axes.add(new Axis(key, all));
    }

    private static Stream<Yaml> expanded(Yaml value) {
        Matcher range = RANGE.matcher(value.source());
        return range.matches()
                ? LongStream.rangeClosed(Long.parseLong(range.group(1)), Long.parseLong(range.group(2)))
                        .mapToObj(number -> value.reading(String.valueOf(number)))
                : Stream.of(value);
    }

    boolean isSingle() {
        return axes.isEmpty();
    }

    List<Integer> numbers(Shard shard) {
        return IntStream.rangeClosed(1, size).filter(shard::has).boxed().toList();
    }

    /** A few of the runs that between them have every value that any of them has. */
    List<Integer> showingEveryValue(List<Integer> numbers) {
        var seen = new HashSet<Map.Entry<String, String>>();
        var few = new ArrayList<Integer>();
        for (int number : numbers) {
            if (seen.addAll(variant(number).parameters.entrySet())) {
                few.add(number);
            }
        }
        return few;
    }

    Variant variant(int number) {
        var parameters = new LinkedHashMap<String, String>();
        if (scenario == null) {
            return new Variant(number, parameters, null);
        }
        Yaml changed = scenario;
        int stride = size;
        for (Axis axis : axes) {
            stride /= axis.values.size();
            Yaml value = axis.values.get((number - 1) / stride % axis.values.size());
            parameters.put(axis.key.text(), value.source());
            changed = changed.with(axis.key, value);
        }
        return new Variant(number, parameters, changed.mapping(Scenario.KEYS));
    }
}
