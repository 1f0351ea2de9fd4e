package muslin.cli.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muslin.cli.output.Json;
import muslin.cli.output.WebJars;
import muslin.cluster.simulation.Timeline;
import org.jspecify.annotations.Nullable;

/** One HTML file that needs nothing else: the results as JSON, and the script that shows them. */
final class Report {

    private static final int LISTED_FLOWS = 64;

    record Page(String title, Summary.@Nullable Section sweep, List<Timeline.Plot> sweepPlots, List<Run> runs) {}

    record Run(int number, Map<String, String> facts, List<Timeline.Plot> plots, List<Summary.Section> sections) {}

    private Report() {}

    static void print(String title, List<SimulatedRun> runs, boolean isSweep, PrintWriter out) throws IOException {
        boolean compares = isSweep && !runs.isEmpty();
        var page = new Page(
                title,
                compares ? Summary.sweep(runs.stream().map(SimulatedRun::row).toList()) : null,
                compares
                        ? List.of(
                                across(runs, "Throughput by run", "Gb/s", "throughput_gbps"),
                                across(runs, "Completion times by run", "µs", "p50_us", "p99_us", "max_us"))
                        : List.of(),
                runs.stream().map(Report::run).toList());
        var json = new StringWriter();
        Json.print(page, new PrintWriter(json));
        Map<String, String> parts = Map.of(
                "license", resource(WebJars.resourceOf("uplot/LICENSE")),
                "uplot-style", resource(WebJars.resourceOf(WebJars.UPLOT_STYLE)),
                "uplot-script", resource(WebJars.resourceOf(WebJars.UPLOT_SCRIPT)),
                "script", resource("report.js"),
                // Without a <, no text of the user's can end the element that holds it.
                "data", json.toString().replace("<", "\\u003c"));
        out.print(Pattern.compile("\\{\\{([a-z-]+)}}")
                .matcher(resource("report.html"))
                .replaceAll(name -> Matcher.quoteReplacement(requireNonNull(parts.get(name.group(1))))));
    }

    private static Run run(SimulatedRun run) {
        var facts = new LinkedHashMap<String, String>();
        run.parameters().forEach((key, value) -> facts.put(key + " =", value));
        facts.putAll(Summary.facts(run.results()));
        var sections = new ArrayList<>(Summary.sections(run.results(), Integer.MAX_VALUE, LISTED_FLOWS));
        sections.add(Summary.counters(run.results()));
        return new Run(run.number(), facts, run.plots(), sections);
    }

    private static Timeline.Plot across(List<SimulatedRun> runs, String title, String unit, String... columns) {
        return new Timeline.Plot(
                title,
                "run",
                unit,
                runs.stream().map(run -> (double) run.number()).toList(),
                Stream.of(columns)
                        .map(column -> new Timeline.Curve(
                                column,
                                runs.stream()
                                        .map(run -> (Double) run.row().get(column))
                                        .toList()))
                        .toList());
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Report.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
