package muslin.cli.bench;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The rounds' figures, printed as medians. A ratio is the median of the rounds' own ratios. */
final class Table {
    private static final String FORMAT = "%-40s %-7s %-24s %8s %9s %10s %13s%n";

    private record Sample(double muslin, double tcp, double twoCopies) {}

    private record Row(String unit, List<Sample> samples) {
        double[] sorted(ToDoubleFunction<Sample> figure) {
            return samples.stream().mapToDouble(figure).sorted().toArray();
        }

        String median(ToDoubleFunction<Sample> figure) {
            return Table.median(sorted(figure));
        }
    }

    /** Takes sorted figures. */
    static String median(double[] values) {
        double median = (values[values.length / 2] + values[(values.length - 1) / 2]) / 2;
        return median > 0 && Double.isFinite(median) ? rounded(median) : "-";
    }

    boolean recording = true;
    private final Map<String, Row> rows = new LinkedHashMap<>();

    /** A baseline that does not apply is 0. */
    void add(String name, String unit, double muslin, double tcp, double twoCopies) {
        if (recording) {
            rows.computeIfAbsent(name, _ -> new Row(unit, new ArrayList<>()))
                    .samples
                    .add(new Sample(muslin, tcp, twoCopies));
        }
    }

    void print(PrintStream out) {
        out.printf(FORMAT, "", "unit", "Muslin (range)", "TCP", "x TCP", "two copies", "x two copies");
        rows.forEach((name, row) -> {
            double[] own = row.sorted(Sample::muslin);
            out.printf(
                    FORMAT,
                    name,
                    row.unit,
                    row.median(Sample::muslin)
                            + (own.length > 1 ? " (" + rounded(own[0]) + "-" + rounded(own[own.length - 1]) + ")" : ""),
                    row.median(Sample::tcp),
                    row.median(sample -> sample.muslin / sample.tcp),
                    row.median(Sample::twoCopies),
                    row.median(sample -> sample.muslin / sample.twoCopies));
        });
    }

    private static String rounded(double value) {
        return new BigDecimal(value).round(new MathContext(3)).toPlainString();
    }
}
