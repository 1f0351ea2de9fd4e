package muslin.cli.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;

/** Times the loading and management of fat trees beside ibsim. Both read the same file, and take turns in each round. */
public final class FabricBenchmark {
    private static final String ROUNDS = "--rounds=";
    private static final int MOST_HOSTS_IN_TWO_LEVELS = 648;

    /** Beyond this, OpenSM needs minutes and gigabytes on either side. */
    private static final int MOST_HOSTS_FOR_OPENSM = 12_000;

    private static final String FORMAT = "%-52s %10s %10s %14s%n";

    private record Sample(double muslin, double ibsim) {}

    /** Seconds and MiB. What was not run is NaN. */
    private record Round(double load, double bringUp, double discovery, double peak) {}

    private final Stage stage;
    private final int hosts;
    private final Map<String, List<Sample>> rows = new LinkedHashMap<>();
    private int switches;
    private int radix = 4;

    private FabricBenchmark(Stage stage, int hosts) {
        this.stage = stage;
        this.hosts = hosts;
    }

    /** Takes {@code --rounds=N} and numbers of hosts. */
    public static void main(String[] arguments) throws IOException {
        int rounds = 3;
        var sizes = new ArrayList<Integer>();
        for (String argument : arguments) {
            if (argument.startsWith(ROUNDS)) {
                rounds = Integer.parseInt(argument.substring(ROUNDS.length()));
            } else {
                sizes.add(Integer.parseInt(argument));
            }
        }
        System.out.printf(FORMAT, "medians of " + rounds, "Muslin", "ibsim", "ibsim / Muslin");
        for (int hosts : sizes.isEmpty() ? List.of(648, 3456, 11_664) : sizes) {
            try (var stage = new Stage()) {
                new FabricBenchmark(stage, hosts).run(rounds);
            }
        }
    }

    private void run(int rounds) throws IOException {
        int levels = hosts <= MOST_HOSTS_IN_TWO_LEVELS ? 2 : 3;
        while (2 * Math.pow(radix / 2.0, levels) < hosts) {
            radix += 2;
        }
        stage.run("muslin topology fat-tree:radix=%d,levels=%d,hosts=%d --export ibnetdiscover >net"
                .formatted(radix, levels, hosts));
        switches = Integer.parseInt(stage.run("grep -c ^Switch net").strip());
        for (int round = 0; round < rounds; round++) {
            round();
        }
        rows.forEach((name, samples) -> System.out.printf(
                FORMAT,
                hosts + " hosts: " + name,
                median(samples, Sample::muslin),
                median(samples, Sample::ibsim),
                median(samples, sample -> sample.ibsim / sample.muslin)));
    }

    private void round() throws IOException {

        Round own = managedByOpensm("muslin up --sm none -t net", "is up", "muslin on node1");
        String socket = "env IBSIM_SOCKNAME=bench" + ProcessHandle.current().pid() + " ";
        Round peer = managedByOpensm(
                socket
                        + "stdbuf -oL ibsim -s -n -N %d -S %d -P %d net"
                                .formatted(hosts + switches + 1, switches + 1, hosts + switches * (radix + 1) + 1),
                "ready",
                socket + "ibsim-run");

        long startNs = System.nanoTime();
        Running builtIn = stage.start("exec muslin up -t net");
        builtIn.awaitOutput("active links");
        double active = secondsSince(startNs);
        if (!stage.run("muslin status --json").matches("(?s).*\"links\":(\\d+),\"active_links\":\\1,.*")) {
            throw new AssertionError("not all links are Active: " + builtIn);
        }
        double peak = stop(builtIn);

        add("load, s", own.load, peer.load);
        add("Active (built-in; ibsim and OpenSM), s", active, peer.load + peer.bringUp);
        add("OpenSM's bring-up, s", own.bringUp, peer.bringUp);
        add("ibnetdiscover, s", own.discovery, peer.discovery);
        add("peak with the built-in manager, MiB", peak, Double.NaN);
        add("peak with OpenSM, itself left out, MiB", own.peak, peer.peak);
    }

    private Round managedByOpensm(String simulator, String readyText, String runner) throws IOException {
        long startNs = System.nanoTime();
        Running running = stage.start("exec " + simulator);
        running.awaitOutput(readyText);
        double load = secondsSince(startNs);

        double bringUp = Double.NaN;
        if (hosts <= MOST_HOSTS_FOR_OPENSM) {
            stage.run("rm -rf cache && mkdir cache");
            bringUp = seconds("OSM_CACHE_DIR=cache OSM_TMP_DIR=cache " + runner + " /usr/sbin/opensm -o -f cache/log");
            stage.run("grep 'SUBNET UP' cache/log");
        }
        double discovery = seconds(runner + " /usr/sbin/ibnetdiscover >found");
        stage.run("[ $(grep -c '^\\[' found) = $(grep -c '^\\[' net) ]");
        return new Round(load, bringUp, discovery, stop(running));
    }

    /** Returns the most MiB that the process has held. */
    private double stop(Running running) throws IOException {
        String status = Files.readString(Path.of("/proc/" + running.pid() + "/status"));
        stage.run("kill " + running.pid());
        running.status();
        return Long.parseLong(status.replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1")) / 1024.0;
    }

    private double seconds(String script) {
        long startNs = System.nanoTime();
        stage.run(script);
        return secondsSince(startNs);
    }

    private static double secondsSince(long startNs) {
        return (System.nanoTime() - startNs) / 1e9;
    }

    private void add(String row, double muslin, double ibsim) {
        rows.computeIfAbsent(row, _ -> new ArrayList<>()).add(new Sample(muslin, ibsim));
    }

    private static String median(List<Sample> samples, ToDoubleFunction<Sample> figure) {
        return Table.median(samples.stream().mapToDouble(figure).sorted().toArray());
    }
}
