package muslin.cli.bench;

import java.util.stream.Stream;
import muslin.cli.harness.Stage;

/** The result line of one of perftest's tools. */
final class Perftest {
    static final int PORT = 18515;

    private final double[] columns;

    Perftest(String output, int bytes) {
        columns = numbers(output.lines()
                .filter(line -> line.matches(" *" + bytes + "\\s+\\d+\\s.*"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(output)));
    }

    /** Runs the command from node2 to node1. The run counts only if the fabric carried the bytes. */
    static Perftest onFabric(Stage stage, String command, int bytes) {
        String counter = command.contains("ib_read") ? "counters/port_rcv_data" : "counters/port_xmit_data";
        long before = stage.sysfs("node2", counter);
        var result = new Perftest(stage.pair("node1", command, PORT, "node2", command + " node1"), bytes);
        if (4 * (stage.sysfs("node2", counter) - before) < result.columns[1] * bytes) {
            throw new AssertionError("the fabric did not carry the data of " + command);
        }
        return result;
    }

    static double[] numbers(String line) {
        return Stream.of(line.strip().split("\\s+"))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    double gigabytesPerSecond() {
        return columns[3] * (1 << 20) / 1e9;
    }

    double millionsPerSecond() {
        return columns[4];
    }

    double medianMicros() {
        return columns[4];
    }

    double percentile99Micros() {
        return columns[7];
    }
}
