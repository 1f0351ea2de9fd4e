package muslin.cli.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;

/** Times opa-fm's first sweep, with Muslin's share of the CPU in it, and compares bandwidth with InfiniBand's. */
public final class OmniPathBenchmark {
    private static final String ROUNDS = "--rounds=";
    private static final Pattern SWEEP =
            Pattern.compile("DISCOVERY CYCLE END.* (\\d+) packets, (\\d+) retries, ([\\d.]+) sec sweep");
    private static final int MOST_HOSTS_IN_TWO_LEVELS = 1152;
    /** By the last start of the manager, the fabric's JIT is warm. */
    private static final int STARTS = 4;

    private static final int PERFTEST_PORT = 18515;

    private final Stage stage;
    private final Map<String, List<Double>> rows = new LinkedHashMap<>();

    private OmniPathBenchmark(Stage stage) {
        this.stage = stage;
    }

    /** Takes {@code --rounds=N} and numbers of hosts. */
    public static void main(String[] arguments) throws IOException {
        int rounds = Stream.of(arguments)
                .filter(each -> each.startsWith(ROUNDS))
                .mapToInt(each -> Integer.parseInt(each.substring(ROUNDS.length())))
                .findAny()
                .orElse(3);
        List<Integer> sizes = Stream.of(arguments)
                .filter(each -> !each.startsWith(ROUNDS))
                .map(Integer::valueOf)
                .toList();
        try (var stage = new Stage()) {
            var benchmark = new OmniPathBenchmark(stage);
            for (int round = 0; round < rounds; round++) {
                for (int hosts : sizes.isEmpty() ? List.of(128, 1024) : sizes) {
                    benchmark.sweep(hosts);
                }
                benchmark.bandwidth();
            }
            System.out.println("medians of " + rounds);
            benchmark.rows.forEach((name, samples) -> System.out.printf(
                    "%-56s %10s%n",
                    name,
                    Table.median(samples.stream()
                            .mapToDouble(Double::doubleValue)
                            .sorted()
                            .toArray())));
        }
    }

    private void sweep(int hosts) {
        int radix = hosts <= 128 ? 16 : 48;
        Running fabric = stage.start("exec muslin up --kind omni-path --sm none -t fat-tree:radix=%d,levels=%d,hosts=%d"
                .formatted(radix, hosts <= MOST_HOSTS_IN_TWO_LEVELS ? 2 : 3, hosts));
        fabric.awaitOutput("is up");
        Path log = Path.of(stage.run("echo $MUSLIN_TMPDIR/*").strip(), "sm/node1/log");
        ProcessHandle muslin = ProcessHandle.of(fabric.pid()).orElseThrow();
        for (int start = 1; start <= STARTS; start++) {
            String name = hosts + " hosts, start " + start + ": ";
            Map<String, Double> figures = timeManager(muslin, log);
            if (start == 1 || start == STARTS) {
                figures.forEach((row, figure) -> add(name + row, figure));
            }
        }
        stage.run("muslin down");
    }

    /** The CPU times are those between the lines of the log that start and end the sweep. */
    private Map<String, Double> timeManager(ProcessHandle muslin, Path log) {
        Running starting = stage.start("muslin sm opa-fm");
        Running.await(() -> read(log).contains("Using: HFI"), starting::toString);
        ProcessHandle manager = muslin.children()
                .filter(child -> child.info().command().orElse("").endsWith("/sm"))
                .findAny()
                .orElseThrow();
        Running.await(() -> read(log).contains("DISCOVERY CYCLE START"), starting::toString);
        double own = -cpuSeconds(muslin);
        double managers = -cpuSeconds(manager);
        Running.await(() -> SWEEP.matcher(read(log)).find(), starting::toString);
        own += cpuSeconds(muslin);
        managers += cpuSeconds(manager);
        starting.succeed();
        MatchResult sweep = SWEEP.matcher(read(log)).results().findFirst().orElseThrow();
        manager.destroyForcibly();
        Running.await(() -> !manager.isAlive(), starting::toString);
        stage.run("rm " + log);
        var figures = new LinkedHashMap<String, Double>();
        figures.put("opa-fm's first sweep, s", Double.parseDouble(sweep.group(3)));
        figures.put("MADs", Double.parseDouble(sweep.group(1)));
        figures.put("retries", Double.parseDouble(sweep.group(2)));
        figures.put("Muslin's CPU, its compilers' too, s", own);
        figures.put("opa-fm's CPU, s", managers);
        figures.put("Muslin's share of the two, %", 100 * own / (own + managers));
        return figures;
    }

    private void bandwidth() {
        double[] rates = Stream.of("infiniband", "omni-path")
                .mapToDouble(kind -> {
                    stage.run("muslin up --detach --kind " + kind);
                    String command = "ib_write_bw -s 1048576 -D 4";
                    String output = stage.pair("node1", command, PERFTEST_PORT, "node2", command + " node1");
                    stage.run("muslin down");
                    double rate = Double.parseDouble(
                            output.replaceAll("(?s).*\\n 1048576\\s+\\S+\\s+\\S+\\s+(\\S+).*", "$1"));
                    add("ib_write_bw of 1 MiB on " + kind + ", MiB/s", rate);
                    return rate;
                })
                .toArray();
        add("omni-path / infiniband", rates[1] / rates[0]);
    }

    private static double cpuSeconds(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
    }

    private static String read(Path log) {
        try {
            return Files.exists(log) ? Files.readString(log) : "";
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void add(String row, double figure) {
        rows.computeIfAbsent(row, _ -> new ArrayList<>()).add(figure);
    }
}
