package muslin.cli.bench;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;

/** Times Muslin beside its baselines. All take turns within each round, so that a noisy minute hits them alike. */
public final class Benchmark {
    private static final int QPERF_PORT = 19765;
    private static final int UCX_PORT = 13337;
    private static final int SECONDS = 2;
    private static final long MESSAGE_BUDGET_BYTES = 8L << 30;

    private final Stage stage;
    private final Pattern selection;
    private final Table table = new Table("TCP", "two copies");

    private Benchmark(Stage stage, Pattern selection) {
        this.stage = stage;
        this.selection = selection;
    }

    /** Takes the number of rounds, and a pattern that picks rows by name. */
    public static void main(String[] arguments) throws IOException {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 3;
        try (var stage = new Stage()) {
            new Benchmark(stage, Pattern.compile(arguments.length > 1 ? arguments[1] : "")).run(rounds);
        }
    }

    private void run(int rounds) {
        stage.compile("copy-limit");
        stage.compile("second-thread", "-shared", "-fPIC", "-lpthread");
        stage.compile("cm-connections", "-lrdmacm", "-libverbs");
        stage.compile("register-time", "-libverbs");
        for (int round = 0; round < rounds; round++) {
            startUp();
            cold();
        }
        var collectives = new Collectives(stage, table);
        stage.run("muslin up --detach -t star:8");
        idle("idle, new");
        stage.start("qperf").awaitListening(QPERF_PORT);
        // Round 0 lets the JIT compile the data path, and is thrown away.
        for (int round = 0; round <= rounds; round++) {
            System.err.println(round == 0 ? "warming up" : "round " + round + " of " + rounds);
            table.recording = round > 0;
            for (int bytes : new int[] {64, 4096, 65536, 1 << 20}) {
                bandwidth(bytes);
            }
            otherWork();
            javaApi();
            latency();
            ucx();
            collectives.measure(this::selected);
        }
        idle("idle, after the benchmark");
        stage.run("muslin down");
        table.print(System.out);
    }

    private boolean selected(String row) {
        return selection.matcher(row).find();
    }

    private void bandwidth(int bytes) {
        String size = Table.size(bytes);
        List<String> tools = Stream.of("ib_write_bw", "ib_send_bw", "ib_read_bw")
                .filter(tool -> selected(tool + " " + size))
                .toList();
        if (tools.isEmpty()) {
            return;
        }
        double tcp = table.recording ? qperf("tcp_bw", bytes) / 1e9 : 0;
        double twoCopies = table.recording ? Double.parseDouble(stage.run("copy-limit " + bytes)) / 1e9 : 0;
        long messages = Math.min(1_000_000, MESSAGE_BUDGET_BYTES / bytes);
        for (String tool : tools) {
            double own = perftest(tool + " -N -s " + bytes, messages, bytes).gigabytesPerSecond();
            table.add(tool + " " + size, "GB/s", own, tcp, twoCopies);
        }
        if (tools.contains("ib_write_bw")) {
            String threaded = "sh -c 'LD_PRELOAD=$LD_PRELOAD:$(command -v second-thread) exec \"$@\"' - ib_write_bw";
            double own = perftest(threaded + " -N -s " + bytes, messages, bytes).gigabytesPerSecond();
            table.add("ib_write_bw " + size + ", two threads", "GB/s", own, tcp, twoCopies);
        }
    }

    /** With perftest's default counts, each on a fabric that has carried nothing yet. */
    private void cold() {
        if (selected("cold")) {
            stage.run("muslin up --detach");
            table.add(
                    "cold ib_write_bw 64 KiB",
                    "GB/s",
                    perftest("ib_write_bw", 5000, 65536).gigabytesPerSecond());
            stage.run("muslin down && muslin up --detach");
            Perftest result = perftest("ib_write_lat -s 8", 1000, 8);
            table.add("cold ib_write_lat 8 B, median", "us", result.medianMicros());
            table.add("cold ib_write_lat 8 B, 99th percentile", "us", result.percentile99Micros());
            stage.run("muslin down");
        }
    }

    /** Each ratio is to the stock tool's own figure of the same round. */
    private void javaApi() {
        for (int bytes : new int[] {64, 65536}) {
            String size = Table.size(bytes);
            if (selected("Java API write " + size)) {
                long messages = Math.min(1_000_000, MESSAGE_BUDGET_BYTES / bytes);
                double stock =
                        perftest("ib_write_bw -N -s " + bytes, messages, bytes).gigabytesPerSecond();
                for (String time : List.of("live", "virtual")) {
                    double own = ApiWrites.measureApart(time, bytes, messages);
                    table.add("Java API write " + size + ", " + time, "GB/s", own);
                    table.add("Java API write " + size + ", " + time + " / stock", "ratio", own / stock);
                }
            }
        }
    }

    private void otherWork() {
        rate("ib_write_bw 64 KiB, 1024 QPs", "ib_write_bw -N -q 1024 -t 8", 65536, 64);
        captured("whole packets", 0);
        captured("headers", 64);
        rate("ib_send_bw 4 KiB, UD", "ib_send_bw -N -c UD", 4096, 200_000);
        rate("ib_write_bw 64 KiB, UC", "ib_write_bw -N -c UC", 65536, 20_000);
        if (selected("ib_atomic_bw")) {
            table.add(
                    "ib_atomic_bw",
                    "M/s",
                    perftest("ib_atomic_bw -N", 200_000, 8).millionsPerSecond());
        }
        if (selected("1000 rdma_cm connections")) {
            String command = "cm-connections 1000 " + Perftest.PORT;
            Running server = stage.start("muslin on node1 " + command);
            server.awaitOutput("listening");
            String seconds = stage.run("muslin on node2 " + command + " node1").replaceAll("(?s).* in (\\S+) .*", "$1");
            server.succeed();
            table.add("1000 rdma_cm connections", "ms", Double.parseDouble(seconds) * 1e3);
        }
        if (selected("register 1 GiB")) {
            table.add("register 1 GiB", "ms", Double.parseDouble(stage.run("muslin on node1 register-time")));
        }
    }

    private void captured(String what, int snapBytes) {
        String row = "ib_write_bw 64 KiB, capturing " + what;
        if (selected(row)) {
            Running capture = stage.start("exec muslin capture node1 -s " + snapBytes + " -w /dev/null 2>&1");
            capture.awaitOutput("capturing");
            rate(row, "ib_write_bw -N", 65536, 20_000);
            stage.run("kill " + capture.pid());
            capture.succeed();
        }
    }

    private void rate(String row, String tool, int bytes, int messages) {
        if (selected(row)) {
            table.add(
                    row,
                    "GB/s",
                    perftest(tool + " -s " + bytes, messages, bytes).gigabytesPerSecond());
        }
    }

    private void ucx() {
        for (int bytes : new int[] {8, 65536, 1 << 20}) {
            boolean latency = bytes == 8;
            String row = "ucx_perftest " + (latency ? "tag_lat " : "tag_bw ") + Table.size(bytes);
            if (selected(row)) {
                String test = "ucx_perftest -f -w 100 -t %s -s %d -n %d"
                        .formatted(latency ? "tag_lat" : "tag_bw", bytes, Math.min(50_000, (2L << 30) / bytes));
                String overTcp = "env UCX_TLS=tcp UCX_NET_DEVICES=lo " + test;
                Running server = stage.start(overTcp);
                server.awaitListening(UCX_PORT);
                double tcp = ucxFigure(stage.run(overTcp + " 127.0.0.1"), latency);
                server.succeed();
                String overMuslin = "env UCX_TLS=rc_verbs,ud_verbs " + test;
                String output = stage.pair("node1", overMuslin, UCX_PORT, "node2", overMuslin + " node1");
                table.add(row, latency ? "us" : "GB/s", ucxFigure(output, latency), tcp);
            }
        }
    }

    /** The overall average, from the last line. */
    private static double ucxFigure(String output, boolean latency) {
        double[] columns = Perftest.numbers(output.strip().lines().toList().getLast());
        return latency ? columns[3] : columns[5] * (1 << 20) / 1e9;
    }

    private void latency() {
        for (String tool : List.of("ib_write_lat", "ib_send_lat")) {
            if (selected(tool)) {
                double tcp = table.recording ? qperf("tcp_lat", 8) / 1e3 : 0;
                Perftest result = perftest(tool + " -s 8", 100_000, 8);
                table.add(tool + " 8 B, median", "us", result.medianMicros(), tcp);
                table.add(tool + " 8 B, 99th percentile", "us", result.percentile99Micros());
            }
        }
    }

    private Perftest perftest(String tool, long messages, int bytes) {
        return Perftest.onFabric(stage, tool + " -F -n " + messages, bytes);
    }

    /** In bytes a second, or nanoseconds. */
    private double qperf(String test, int bytes) {
        String output = stage.run("qperf 127.0.0.1 -uu -t " + SECONDS + " -m " + bytes + " " + test);
        return Double.parseDouble(output.replaceAll("(?s).*= +([0-9.]+) .*", "$1"));
    }

    private void startUp() {
        List<String> commands = Stream.of(
                        "muslin run -- true",
                        "muslin on node2 true",
                        "muslin status",
                        "muslin counters",
                        "muslin fault drop node1 --nth 1")
                .filter(this::selected)
                .toList();
        if (!commands.isEmpty()) {
            stage.run("muslin up --detach");
            commands.forEach(command -> table.add(command, "ms", milliseconds(command)));
            stage.run("muslin down");
        }
    }

    /** The mean of a loop, as scripts call them. */
    private double milliseconds(String command) {
        String microseconds = stage.run("start=${EPOCHREALTIME/./}; for i in {1..10}; do " + command
                + " >/dev/null || exit; done; echo $(((${EPOCHREALTIME/./} - start) / 10))");
        return Double.parseDouble(microseconds) / 1e3;
    }

    private void idle(String row) {
        if (selected(row)) {
            String[] figures = stage.run("""
                    cd /proc/$(cat $MUSLIN_TMPDIR/*/pid); ns() { awk '{ ns += $1 } END { printf "%.0f", ns }' task/*/schedstat; }
                    sleep 2; before=$(ns); sleep 5; echo $(($(ns) - before)) $(awk '/VmRSS/ { print $2 }' status)
                    """).strip().split(" ", 2);
            table.add(row + ", memory", "MiB", Double.parseDouble(figures[1]) / 1024);
            table.add(row + ", processor", "% core", Double.parseDouble(figures[0]) / 5e9 * 100);
        }
    }
}
