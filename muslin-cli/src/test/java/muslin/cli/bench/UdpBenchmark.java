package muslin.cli.bench;

import static muslin.cli.harness.Namespaces.FAR;
import static muslin.cli.harness.Namespaces.NEAR;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import muslin.cli.harness.Namespaces;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;

/** Times two Muslin processes in two network namespaces beside {@code qperf udp_bw}, with datagrams of the same size. */
public final class UdpBenchmark {
    private static final String FORMAT = "%-34s %12s %12s %8s %18s%n";
    private static final List<String> OPERATIONS = List.of("write", "read", "send");

    /** A BTH and an ICRC. */
    private static final int OVERHEAD_BYTES = 16;

    /** Gb/s, and the processor time of both fabrics together for each packet of data. */
    private record Sample(double muslin, double qperf, double microsAPacket) {}

    private final Stage stage;
    private final Namespaces namespaces;
    private final int packetBytes;
    private final int seconds;
    private final List<Running> fabrics;

    private UdpBenchmark(Stage stage, int linkMtu, int packetBytes, int seconds) {
        this.stage = stage;
        this.packetBytes = packetBytes;
        this.seconds = seconds;
        namespaces = Namespaces.joinedByVeth(stage, linkMtu);
        fabrics = List.of(
                stage.start("exec " + namespaces.near() + "muslin up --name near --udp " + NEAR + " --peer " + FAR),
                stage.start("exec " + namespaces.far() + "muslin up --name far --udp " + FAR + " --peer " + NEAR));
        fabrics.forEach(fabric -> fabric.awaitOutput("is up"));
        stage.start("exec " + namespaces.far() + "qperf");
    }

    /** Takes {@code --rounds=N} and {@code --seconds=N}. */
    public static void main(String[] arguments) throws IOException {
        int rounds = option(arguments, "--rounds=", 3);
        System.out.printf(FORMAT, "medians of " + rounds, "Muslin, Gb/s", "qperf, Gb/s", "ratio", "CPU us a packet");
        for (int[] sizes : new int[][] {{9000, 4096}, {1500, 1024}}) {
            try (var stage = new Stage()) {
                new UdpBenchmark(stage, sizes[0], sizes[1], option(arguments, "--seconds=", 4)).run(rounds);
            }
        }
    }

    private static int option(String[] arguments, String name, int absent) {
        return Stream.of(arguments)
                .filter(argument -> argument.startsWith(name))
                .map(argument -> Integer.parseInt(argument.substring(name.length())))
                .findFirst()
                .orElse(absent);
    }

    private void run(int rounds) {
        // The first runs are the JIT's.
        OPERATIONS.forEach(operation -> sample(operation, 0));
        var rows = new LinkedHashMap<String, List<Sample>>();
        for (int round = 0; round < rounds; round++) {
            double qperf = qperfGbps();
            OPERATIONS.forEach(operation ->
                    rows.computeIfAbsent(operation, _ -> new ArrayList<>()).add(sample(operation, qperf)));
        }
        rows.forEach((operation, samples) -> System.out.printf(
                FORMAT,
                "ib_" + operation + "_bw, " + packetBytes + " B packets",
                median(samples, Sample::muslin),
                median(samples, Sample::qperf),
                median(samples, sample -> sample.muslin / sample.qperf),
                median(samples, Sample::microsAPacket)));
    }

    /** What arrives. qperf's figure includes the bytes that Muslin spends on headers. */
    private double qperfGbps() {
        String output = stage.run(namespaces.near() + "qperf " + FAR + " -uu -t " + seconds + " -m "
                + (packetBytes + OVERHEAD_BYTES) + " udp_bw");
        return 8e-9 * Double.parseDouble(output.replaceFirst("(?s).*recv_bw += +(\\d+).*", "$1"));
    }

    private Sample sample(String operation, double qperf) {
        String command = "ib_" + operation + "_bw -F -x 1 -s 65536 --report_gbits --output=bandwidth -D " + seconds;
        double microsBefore = cpuMicros();
        long packetsBefore = dataPackets();
        Running server = stage.start(namespaces.far() + "muslin on --name far node1 " + command);
        String output = stage.startOnceListening(
                        server, namespaces.near() + "muslin on --name near node1 " + command + " " + FAR)
                .succeed();
        server.succeed();
        return new Sample(
                Double.parseDouble(output.strip().lines().toList().getLast()),
                qperf,
                (cpuMicros() - microsBefore) / (dataPackets() - packetsBefore));
    }

    private double cpuMicros() {
        return fabrics.stream()
                        .mapToLong(fabric -> ProcessHandle.of(fabric.pid())
                                .orElseThrow()
                                .info()
                                .totalCpuDuration()
                                .orElseThrow()
                                .toNanos())
                        .sum()
                / 1e3;
    }

    private long dataPackets() {
        String host = "--name near node1";
        return 4
                * (stage.sysfs(host, "counters/port_xmit_data") + stage.sysfs(host, "counters/port_rcv_data"))
                / packetBytes;
    }

    private static String median(List<Sample> samples, ToDoubleFunction<Sample> figure) {
        return Table.median(samples.stream().mapToDouble(figure).sorted().toArray());
    }
}
