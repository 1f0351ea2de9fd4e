package muslin.cli.bench;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/** The rounds' figures, printed as medians and ranges. A ratio is the median of the rounds' own ratios. */
final class Table {
    private record Sample(double muslin, List<Double> baselines) {
        double baseline(int column) {
            return column < baselines.size() ? baselines.get(column) : Double.NaN;
        }
    }

    private record Row(String unit, List<Sample> samples) {
        double[] sorted(ToDoubleFunction<Sample> figure) {
            return samples.stream().mapToDouble(figure).sorted().toArray();
        }

        String medianAndRange(ToDoubleFunction<Sample> figure) {
            double[] values = sorted(figure);
            String median = median(values);
            return values.length == 1 || median.equals("-")
                    ? median
                    : median + " (" + rounded(values[0]) + "-" + rounded(values[values.length - 1]) + ")";
        }
    }

    boolean recording = true;
    private final List<String> baselines;
    private final Map<String, Row> rows = new LinkedHashMap<>();

    Table(String... baselines) {
        this.baselines = List.of(baselines);
    }

    /** Takes sorted figures. */
    static String median(double[] values) {
        return rounded((values[values.length / 2] + values[(values.length - 1) / 2]) / 2);
    }

    static String size(int bytes) {
        return bytes >= 1 << 20 ? (bytes >> 20) + " MiB" : bytes >= 1024 ? (bytes >> 10) + " KiB" : bytes + " B";
    }

    /** Takes as many of the baselines as apply. The sample goes to standard error at once, in case the run is cut. */
    void add(String name, String unit, double muslin, double... beside) {
        if (recording) {
            if (rows.isEmpty()) {
                System.err.println(heading());
            }
            var sample = new Sample(muslin, Arrays.stream(beside).boxed().toList());
            rows.computeIfAbsent(name, _ -> new Row(unit, new ArrayList<>()))
                    .samples
                    .add(sample);
            System.err.println(line(name, new Row(unit, List.of(sample))));
        }
    }

    void print(PrintStream out) {
        out.println(heading());
        rows.forEach((name, row) -> out.println(line(name, row)));
    }

    private String heading() {
        return line("", "unit", "Muslin (range)", baselines::get, column -> "x " + baselines.get(column));
    }

    private String line(String name, Row row) {
        return line(
                name,
                row.unit,
                row.medianAndRange(Sample::muslin),
                column -> median(row.sorted(sample -> sample.baseline(column))),
                column -> row.medianAndRange(sample -> sample.muslin / sample.baseline(column)));
    }

    private String line(
            String name, String unit, String muslin, IntFunction<String> baseline, IntFunction<String> ratio) {
        var line = new StringBuilder("%-44s %-7s %-26s".formatted(name, unit, muslin));
        for (int column = 0; column < baselines.size(); column++) {
            line.append(" %10s  %-20s".formatted(baseline.apply(column), ratio.apply(column)));
        }
        return line.toString().stripTrailing();
    }

    private static String rounded(double value) {
        return value > 0 && Double.isFinite(value)
                ? new BigDecimal(value).round(new MathContext(3)).toPlainString()
                : "-";
    }
}
