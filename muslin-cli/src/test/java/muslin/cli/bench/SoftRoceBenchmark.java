package muslin.cli.bench;

import java.io.IOException;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;

/** Times Muslin beside the kernel's Soft-RoCE and siw. It runs in a guest that has both devices. */
public final class SoftRoceBenchmark {
    private static final List<String> BANDWIDTH_TOOLS = List.of("ib_write_bw", "ib_send_bw", "ib_read_bw");
    /** One second, all of it counted. */
    private static final String BRIEFLY = " -N -D 1 -f 0";

    private final Stage stage;
    private final Pattern selection;
    private final Table table = new Table("Soft-RoCE", "siw");

    private SoftRoceBenchmark(Stage stage, Pattern selection) {
        this.stage = stage;
        this.selection = selection;
    }

    /** Takes the number of rounds, and a pattern that picks rows by name. */
    public static void main(String[] arguments) throws IOException {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1;
        try (var stage = new Stage()) {
            Running fabric = stage.start("exec muslin up");
            fabric.awaitOutput("is up");
            try {
                new SoftRoceBenchmark(stage, Pattern.compile(arguments.length > 1 ? arguments[1] : "")).run(rounds);
            } finally {
                // The guest's files are lost with it.
                System.err.print(fabric.output() + fabric.errors());
            }
        }
    }

    private void run(int rounds) {

        warmUp();
        for (int round = 1; round <= rounds; round++) {
            System.err.println("round " + round + " of " + rounds);
            for (int bytes : new int[] {1 << 20, 65536, 4096, 64}) {
                BANDWIDTH_TOOLS.forEach(tool -> row(tool, BRIEFLY, bytes, "GB/s", Perftest::gigabytesPerSecond));
            }
            for (String tool : List.of("ib_write_lat", "ib_send_lat", "ib_read_lat")) {
                row(tool, " -n 2000", 8, "us", Perftest::medianMicros);
            }
        }
        stage.run("muslin down");
        table.print(System.out);
    }

    /** Under emulation the JIT needs about a minute, and it shares the cores with the traffic. */
    private void warmUp() {
        for (int bytes : new int[] {64, 65536}) {
            for (String tool : BANDWIDTH_TOOLS) {
                Perftest result = Perftest.onFabric(stage, tool + " -F -N -D 8 -f 0 -s " + bytes, bytes);
                System.err.printf(
                        "warming up: %s %s, %.3g GB/s%n", tool, Table.size(bytes), result.gigabytesPerSecond());
            }
        }
    }

    private void row(String tool, String options, int bytes, String unit, ToDoubleFunction<Perftest> figure) {
        String row = tool + " " + Table.size(bytes);
        if (selection.matcher(row).find()) {
            String command = tool + options + " -F -m 4096 -s " + bytes;
            table.add(
                    row,
                    unit,
                    figure.applyAsDouble(Perftest.onFabric(stage, command, bytes)),
                    inKernel(command + " -d rxe0 -x 1", "192.0.2.1", bytes, figure),
                    inKernel(command + " -d siw0 -R", "198.51.100.1", bytes, figure));
        }
    }

    /** A baseline that fails is reported and has no figure, so that the other rows are not lost. */
    private double inKernel(String command, String address, int bytes, ToDoubleFunction<Perftest> figure) {
        Running server = stage.start("timeout 20 " + command);
        server.awaitListening(Perftest.PORT);
        Running client = stage.start("timeout 20 " + command + " " + address);
        int status = client.status();
        server.status();
        if (status != 0) {
            System.err.println("status " + status + " from " + client);
            return Double.NaN;
        }
        return figure.applyAsDouble(new Perftest(client.output(), bytes));
    }
}
