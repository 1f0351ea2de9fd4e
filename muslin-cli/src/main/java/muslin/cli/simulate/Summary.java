package muslin.cli.simulate;

import java.io.PrintWriter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import muslin.cli.output.TextTable;
import muslin.cluster.simulation.PortLoad;
import muslin.cluster.simulation.Results;
import muslin.cluster.simulation.Simulation;
import muslin.cluster.traffic.FlowResult;
import muslin.engine.Engine;
import muslin.fabric.CreditCycle;
import muslin.text.Amounts;
import muslin.text.Times;
import org.jspecify.annotations.Nullable;

/** The results of simulations, for people to read. */
final class Summary {
    /** A titled table. The first row has the columns' names. */
    record Section(String title, List<List<String>> rows) {}

    private Summary() {}

    /** Labels and their values. */
    static Map<String, String> facts(Results results) {
        var facts = new LinkedHashMap<String, String>();
        facts.put("outcome", results.outcome() + " after " + time(results.durationUs()));
        facts.put(
                "fabric",
                counted(results.hosts(), "host", "hosts") + ", " + counted(results.switches(), "switch", "switches")
                        + ", seed " + results.seed());
        var states = new StringJoiner(", ");
        results.flowStates().forEach((state, count) -> states.add(count + " " + state));
        facts.put("flows", states.toString());
        facts.put(
                "throughput",
                Amounts.formatGbps(results.throughputGbps()) + " (" + Amounts.formatBytes(results.deliveredBytes())
                        + ")");
        Results.Spread times = results.completionUs();
        if (times != null) {
            facts.put(
                    "completion",
                    "min " + time(times.min()) + ", p50 " + time(times.p50()) + ", p90 " + time(times.p90()) + ", p99 "
                            + time(times.p99()) + ", max " + time(times.max()));
        }
        Double fairness = results.fairness();
        if (fairness != null) {
            facts.put("fairness", Amounts.rounded(fairness, 3) + " (Jain's index of the flows' rates)");
        }
        return facts;
    }

    /** Those that have rows, with no more than so many ports and flows. */
    static List<Section> sections(Results results, int ports, int flows) {
        Simulation.Deadlock deadlock = results.deadlock();
        List<FlowResult> failed =
                results.flows().stream().filter(flow -> flow.cause() != null).toList();
        boolean many = results.flows().size() > flows;
        return Stream.of(
                        section(
                                deadlock == null
                                        ? ""
                                        : "Credit deadlock, seen at " + time(deadlock.seenAtUs())
                                                + ": each lane waits for the next, and the last for the first",
                                List.of("PORT", "TO", "LANE"),
                                deadlock == null ? List.<CreditCycle.Step>of() : deadlock.cycle(),
                                Integer.MAX_VALUE,
                                step -> List.of(
                                        results.label(step.port()), results.label(step.peer()), "VL" + step.vl())),
                        section(
                                failed.size() > flows ? "First failed flows" : "Failed flows",
                                List.of("FROM", "TO", "CAUSE"),
                                failed,
                                flows,
                                flow -> List.of(
                                        results.label(flow.src()),
                                        results.label(flow.dst()),
                                        String.valueOf(flow.cause()))),
                        section(
                                many ? "Slowest flows" : "Flows",
                                List.of("FROM", "TO", "SL", "START", "FINISH", "DELIVERED", "RATE", "STATE"),
                                many ? slowestFirst(results.flows()) : results.flows(),
                                flows,
                                flow -> cells(results, flow)),
                        ports(results, "Busiest ports", results.busiestPorts(), ports),
                        ports(results, "Ports that waited most", results.mostWaitingPorts(), ports),
                        section(
                                "Faults",
                                List.of("FAULT", "STATE", "FIRED"),
                                results.faults(),
                                flows,
                                fault -> List.of(fault.fault(), fault.state(), String.valueOf(fault.fired()))))
                .filter(section -> section.rows.size() > 1)
                .toList();
    }

    private static List<FlowResult> slowestFirst(List<FlowResult> flows) {
        return flows.stream()
                .filter(flow -> flow.startUs() != null)
                .sorted(Comparator.comparingDouble(FlowResult::gbps))
                .toList();
    }

    static Section counters(Results results) {
        return section(
                "Counters, summed over all ports",
                List.of("COUNTER", "VALUE"),
                List.copyOf(results.counters().entrySet()),
                Integer.MAX_VALUE,
                counter -> List.of(counter.getKey(), String.valueOf(counter.getValue())));
    }

    /** There must be a run. */
    static Section sweep(List<Map<String, @Nullable Object>> rows) {
        return section(
                "Runs",
                List.copyOf(rows.getFirst().keySet()),
                rows,
                Integer.MAX_VALUE,
                row -> row.values().stream()
                        .map(cell -> cell instanceof Double figure
                                ? Amounts.rounded(figure, 4)
                                : Objects.toString(cell, "-"))
                        .toList());
    }

    static void print(Results results, PrintWriter out) {
        facts(results).forEach((label, value) -> out.println(label + " ".repeat(12 - label.length()) + value));
        for (Section section : sections(results, 5, 10)) {
            out.println();
            out.println(section.title);
            print(section, out);
        }
    }

    static void print(Section section, PrintWriter out) {
        var table = new TextTable(
                section.rows.getFirst().stream().map(TextTable::printable).toArray(String[]::new));
        section.rows.stream().skip(1).forEach(row -> table.add(row.toArray()));
        table.print(out);
    }

    private static List<String> cells(Results results, FlowResult flow) {
        return List.of(
                results.label(flow.src()),
                results.label(flow.dst()),
                String.valueOf(flow.sl()),
                time(flow.startUs()),
                time(flow.finishUs()),
                Amounts.formatBytes(flow.deliveredBytes()),
                Amounts.formatGbps(flow.gbps()),
                flow.state());
    }

    private static Section ports(Results results, String title, List<PortLoad> loads, int most) {
        return section(
                title,
                List.of("PORT", "TO", "SENT", "BUSY", "WAITING"),
                loads,
                most,
                load -> List.of(
                        results.label(load.port()),
                        results.label(load.peer()),
                        Amounts.formatBytes(load.sentBytes()),
                        percent(load.busy()),
                        percent(load.waiting())));
    }

    private static <T> Section section(
            String title, List<String> columns, List<T> items, int most, Function<T, List<String>> cells) {
        return new Section(
                title,
                Stream.concat(Stream.of(columns), items.stream().limit(most).map(cells))
                        .toList());
    }

    private static String counted(int count, String one, String several) {
        return count + " " + (count == 1 ? one : several);
    }

    private static String percent(double share) {
        return Amounts.rounded(100 * share, 3) + "%";
    }

    private static String time(@Nullable Double us) {
        return us == null ? "-" : Times.format(Math.round(us * Engine.MICROSECOND));
    }
}
