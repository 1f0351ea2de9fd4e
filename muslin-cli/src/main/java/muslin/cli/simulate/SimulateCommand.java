package muslin.cli.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import muslin.capture.Capture;
import muslin.cli.config.CaptureFile;
import muslin.cli.config.FabricFlags;
import muslin.cli.config.Yaml;
import muslin.cli.output.Csv;
import muslin.cli.output.Json;
import muslin.cli.output.Progress;
import muslin.cluster.Cluster;
import muslin.cluster.simulation.Simulation;
import muslin.text.Numbers;
import muslin.text.UserFiles;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code muslin simulate}. */
@Command(
        description = "Run flows on the model in virtual time. The same seed gives the same results.",
        sortOptions = false,
        footer = {
            "%nThe status is 1 if a flow failed or could never start, or a deadlock ended a run.",
            "%nExamples:",
            "  muslin simulate examples/incast.yaml --report incast.html",
            "  muslin simulate -t fat-tree:radix=16,levels=3 --traffic flows.cm --json",
            "  muslin simulate examples/sweep.yaml --shard 2/8 --csv part2.csv"
        })
public final class SimulateCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "SCENARIO.yaml",
            description = "The fabric, its flows and faults, and what to sweep. Options override its keys.")
    @Nullable
    Path scenarioFile;

    @Option(names = "--traffic", paramLabel = "FILE.cm", description = "Flows, as a connection matrix of htsim's.")
    @Nullable
    Path matrix;

    @Option(
            names = "--time-limit",
            paramLabel = "TIME",
            description = "End after so much model time, as in 5ms. Default: when the flows end.")
    @Nullable
    String timeLimit;

    @Option(names = "--json", description = "Print JSON, with every flow, instead of a summary.")
    boolean json;

    @Option(
            names = "--csv",
            paramLabel = "FILE",
            description =
                    "Write a row for each flow, or for each run of a sweep. With -, print that instead of a summary.")
    @Nullable
    Path csv;

    @Option(names = "--report", paramLabel = "FILE.html", description = "Write a page with plots over time.")
    @Nullable
    Path report;

    @Option(
            names = "--shard",
            paramLabel = "I/N",
            description = "Do only every Nth run of a sweep. I may go from 1 to N, or from 0 to N-1.")
    String shard = "1/1";

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description = "How many runs of a sweep go at once. Default: one for each core.")
    String jobs = String.valueOf(Runtime.getRuntime().availableProcessors());

    @Mixin
    FabricFlags flags = new FabricFlags();

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (scenarioFile == null && matrix == null) {
            throw new IllegalArgumentException("give a scenario, or --traffic FILE.cm; see 'muslin simulate --help'");
        }
        if (json && printsCsv()) {
            throw new IllegalArgumentException("--json and --csv - cannot both have standard output");
        }
        var scenario = new Scenario(flags, matrix, timeLimit == null ? null : Scenario.parseLimitPs(timeLimit));
        var sweep = new Sweep(
                scenarioFile == null ? null : Yaml.read(scenarioFile),
                key -> spec.commandLine().getParseResult().hasMatchedOption("--" + key));
        List<Integer> numbers = sweep.numbers(Sweep.Shard.parse(shard));
        int threads = (int) Numbers.whole("--jobs", jobs, 1, 4096);
        if (sweep.isSingle() && spec.commandLine().getParseResult().hasMatchedOption("--shard") && numbers.isEmpty()) {
            throw new IllegalArgumentException("--shard splits a sweep, and there is none");
        }
        List<Kept> runs = sweep.isSingle()
                ? List.of(keep(runAlone(scenario, sweep.variant(1)), true))
                : runAll(scenario, sweep, numbers, threads);
        write(runs, !sweep.isSingle());
        return runs.stream().anyMatch(Kept::wentWrong) ? 1 : 0;
    }

    /** A sweep's table needs only a row of each run, and all runs' flows together might not fit in memory. */
    private record Kept(
            Map<String, @Nullable Object> row,
            boolean wentWrong,
            @Nullable SimulatedRun whole) {}

    private static Kept keep(SimulatedRun run, boolean whole) {
        return new Kept(run.row(), run.results().wentWrong(), whole ? run : null);
    }

    private SimulatedRun runAlone(Scenario scenario, Sweep.Variant variant) throws IOException, InterruptedException {
        CaptureFile captureFile = scenario.capture(variant.file());
        Simulation simulation = scenario.prepare(variant.file());
        checkOutputs();
        try (var progress = new Progress(1)) {
            if (captureFile == null) {
                return SimulatedRun.of(variant, simulation, report != null, progress.part(), () -> false);
            }
            Cluster cluster = simulation.cluster();
            var capture = new Capture(
                    cluster.engine(),
                    0,
                    cluster.hostLinks(),
                    new Capture.Options(captureFile.snapBytes(), Long.MAX_VALUE, false));
            try (OutputStream out = UserFiles.create(captureFile.file());
                    ExecutorService writer = Executors.newSingleThreadExecutor()) {
                Future<Long> written = writer.submit(() -> capture.writeTo(out));
                try {
                    return SimulatedRun.of(variant, simulation, report != null, progress.part(), capture::isBackedUp);
                } finally {
                    capture.end();
                    resultOf(written);
                }
            }
        }
    }

    private List<Kept> runAll(Scenario scenario, Sweep sweep, List<Integer> numbers, int threads)
            throws IOException, InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(
                threads, Thread.ofPlatform().daemon().factory());
        try (var progress = new Progress(numbers.size())) {
            // A mistake in the last value should not cost all the runs before it.
            inParallel(pool, sweep.showingEveryValue(numbers), number -> {
                Yaml.Mapping file = sweep.variant(number).file();
                if (scenario.capture(file) != null) {
                    throw new IllegalArgumentException("a capture is of one run: leave out the capture or the sweep");
                }
                return scenario.prepare(file).progress();
            });
            checkOutputs();
            return inParallel(pool, numbers, number -> {
                Sweep.Variant variant = sweep.variant(number);
                SimulatedRun run = SimulatedRun.of(
                        variant, scenario.prepare(variant.file()), report != null, progress.part(), () -> false);
                return keep(run, json || report != null);
            });
        } finally {
            pool.shutdownNow();
        }
    }

    private static <T> List<T> inParallel(ExecutorService pool, List<Integer> numbers, IntFunction<T> task)
            throws IOException, InterruptedException {
        var results = new ArrayList<T>();
        for (Future<T> future : numbers.stream()
                .map(number -> pool.submit(() -> task.apply(number)))
                .toList()) {
            results.add(resultOf(future));
        }
        return results;
    }

    private static <T> T resultOf(Future<T> future) throws IOException, InterruptedException {
        try {
            return future.get();
        } catch (ExecutionException wrapper) {
            switch (wrapper.getCause()) {
                case IllegalArgumentException mistake -> throw mistake;
                case OutOfMemoryError exhausted -> throw exhausted;
                case IOException failure ->
                    throw new IOException("the capture is cut short: " + failure.getMessage(), failure);
                case null, default -> throw new IllegalStateException(wrapper);
            }
        }
    }

    private boolean printsCsv() {
        return csv != null && csv.toString().equals("-");
    }

    /** A file that cannot be written should be known of before the run. A pipe must be opened only once. */
    private void checkOutputs() throws IOException {
        for (Path file : Arrays.asList(printsCsv() ? null : csv, report)) {
            if (file != null && (!Files.exists(file) || Files.isRegularFile(file) || Files.isDirectory(file))) {
                UserFiles.create(file).close();
            }
        }
    }

    private void write(List<Kept> kept, boolean isSweep) throws IOException {
        List<SimulatedRun> runs =
                kept.stream().map(Kept::whole).filter(Objects::nonNull).toList();
        List<Map<String, @Nullable Object>> rows = kept.stream().map(Kept::row).toList();
        if (!printsCsv()) {
            try (var out = new Output(null)) {
                if (json) {
                    Json.print(
                            isSweep
                                    ? Map.of(
                                            "runs",
                                            runs.stream()
                                                    .map(SimulatedRun::fields)
                                                    .toList())
                                    : runs.getFirst().results(),
                            out.text);
                } else if (!isSweep) {
                    Summary.print(runs.getFirst().results(), out.text);
                } else if (!rows.isEmpty()) {
                    Summary.print(Summary.sweep(rows), out.text);
                }
            }
        }
        if (csv != null) {
            try (var out = new Output(printsCsv() ? null : csv)) {
                Csv.print(
                        isSweep
                                ? rows.stream()
                                : runs.getFirst().results().flows().stream().map(Json::fields),
                        out.text);
            }
        }
        if (report != null) {
            try (var out = new Output(report)) {
                Path source = requireNonNull(scenarioFile == null ? matrix : scenarioFile);
                Report.print(String.valueOf(source.getFileName()), runs, isSweep, out.text);
            }
        }
    }

    /** A file, or with null standard output. A full disk shows when it is closed. */
    private static final class Output implements AutoCloseable {
        final PrintWriter text;
        private final @Nullable Path file;

        Output(@Nullable Path file) {
            this.file = file;
            text = new PrintWriter(file == null ? System.out : UserFiles.create(file), false, UTF_8);
        }

        @Override
        public void close() throws IOException {
            text.flush();
            if (file != null) {
                text.close();
                if (text.checkError()) {
                    throw new IOException(file + ": it could not be written in full");
                }
            }
        }
    }
}
