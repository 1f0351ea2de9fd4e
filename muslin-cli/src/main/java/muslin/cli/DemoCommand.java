package muslin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import muslin.Fabric;
import muslin.cli.config.FabricFlags;
import muslin.cli.output.CounterTables;
import muslin.cluster.Census;
import muslin.cluster.roce.Ethernet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code muslin demo}. */
@Command(
        description = "Show stock tools moving data across a fabric, and the counters that they moved.",
        sortOptions = false,
        footer = "%nWithout the stock tools, built-in traffic takes their place.")
final class DemoCommand implements Callable<Integer> {
    private static final String SERVER = "node1";

    private static final int BUILT_IN_MIB = 1024;

    /** The tools take no notice of a server that is not listening yet. */
    private static final long SERVER_START_MS = 700;

    @Mixin
    FabricFlags flags = new FabricFlags("fat-tree:radix=4,levels=3");

    @Option(names = "--built-in", description = "Use built-in traffic even if the stock tools are there.")
    boolean builtIn;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Fabric fabric = Launch.privately(flags);
        UpCommand.closeAtExit(fabric);
        Census census = fabric.census();
        String client = "node" + census.adapters();
        System.out.printf(
                "Muslin is running a fabric: hosts %d, switches %d, links %d.%n",
                census.adapters(), census.switches(), census.links());
        if (builtIn) {
            moveBuiltInTraffic(fabric, client);
        } else {
            runStockTools(fabric, client);
        }
        announce("The packets crossed these ports, and no others (data counts in four octets)", "muslin counters");
        var out = new PrintWriter(System.out, true, UTF_8);
        CounterTables.printOverview(CounterTables.used(fabric.ports(null)), out);
        out.println("\nNow try your own program: muslin run -- CMD");
        return 0;
    }

    private static void runStockTools(Fabric fabric, String client) throws IOException, InterruptedException {
        run(fabric, SERVER, "Each host has an adapter", List.of("ibv_devinfo"));
        var pingpong = new ArrayList<>(List.of("ibv_rc_pingpong", "-c", "-n", "5000"));
        if (fabric.ports(SERVER).getFirst().lid() == 0) {
            pingpong.addAll(List.of("-g", String.valueOf(Ethernet.IPV4_GID)));
        }
        runPair(fabric, client, "Sends, with the data checked", pingpong);
        runPair(fabric, client, "RDMA write bandwidth", List.of("ib_write_bw", "-F", "-n", "50000"));
        // For a time, since on a busy machine each round trip may wait for a time slice.
        runPair(fabric, client, "RDMA write latency", List.of("ib_write_lat", "-F", "-D", "1"));
    }

    private static void runPair(Fabric fabric, String client, String title, List<String> tool)
            throws IOException, InterruptedException {
        Process server = fabric.command(SERVER, tool)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            Thread.sleep(SERVER_START_MS);
            run(
                    fabric,
                    client,
                    title,
                    Stream.concat(tool.stream(), Stream.of(SERVER)).toList());
            server.waitFor(5, TimeUnit.SECONDS);
        } finally {
            server.destroyForcibly();
        }
    }

    private static void run(Fabric fabric, String host, String title, List<String> words)
            throws IOException, InterruptedException {
        announce(title, "muslin on " + host + " " + String.join(" ", words));
        int status = fabric.command(host, words).inheritIO().start().waitFor();
        if (status != 0) {
            throw new IOException(words.getFirst() + " ended with status " + status);
        }
    }

    private static void moveBuiltInTraffic(Fabric fabric, String client) throws IOException {
        System.out.printf("%n== Built-in traffic: RDMA writes from %s to %s%n", client, SERVER);
        long startNs = System.nanoTime();
        if (!fabric.write(client, SERVER, (long) BUILT_IN_MIB << 20)) {
            throw new IOException("the built-in traffic did not arrive intact");
        }
        System.out.printf("%d MiB arrived intact in %.2f s.%n", BUILT_IN_MIB, (System.nanoTime() - startNs) / 1e9);
    }

    private static void announce(String title, String command) {
        System.out.printf("%n== %s%n$ %s%n", title, command);
    }
}
