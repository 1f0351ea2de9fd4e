package muslin.cli.bench;

import java.nio.file.Path;
import muslin.api.Cq;
import muslin.api.Device;
import muslin.api.Muslin;
import muslin.api.Qp;
import muslin.api.Region;
import muslin.api.Slice;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;

/** What {@code ib_write_bw} does, through the Java API: one QP, 128 writes in flight, one pair of buffers. */
public final class ApiWrites {
    private static final int WINDOW = 128;

    private ApiWrites() {}

    /** In a JVM of its own with the default options, as a user's would be. Gives GB/s by the wall clock. */
    static double measureApart(String time, int bytes, long messages) {
        String classPath =
                System.getProperty("java.class.path") + ":" + Stage.CHECKOUT.resolve("target/dist/lib/muslin.jar");
        var java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classPath,
                ApiWrites.class.getName() + "$Run",
                time,
                String.valueOf(bytes),
                String.valueOf(messages));
        return Double.parseDouble(new Running(java, "the Java API's writes").succeed());
    }

    /** Apart, since the benchmark's own class path lacks the library. */
    public static final class Run {
        private Run() {}

        public static void main(String[] arguments) {
            int bytes = Integer.parseInt(arguments[1]);
            long messages = Long.parseLong(arguments[2]);
            try (Muslin fabric = arguments[0].equals("live")
                    ? Muslin.builder().live()
                    : Muslin.builder().virtual()) {
                Device client = fabric.open("node2");
                Device server = fabric.open("node1");
                Cq completions = client.createCq();
                Qp qp = client.createQp(completions);
                Qp peer = server.createQp(server.createCq());
                qp.connect(peer.address());
                peer.connect(qp.address());
                Region source = client.allocate(bytes);
                Region target = server.allocate(bytes);
                // The stock tools meet a warm fabric too.
                for (long startNs = System.nanoTime(); System.nanoTime() - startNs < 3_000_000_000L; ) {
                    write(qp, completions, source.all(), target.all(), 10_000);
                }
                source.memory().fill((byte) 0x5A);
                long before = fabric.counter("node2", "port_xmit_data");
                long startNs = System.nanoTime();
                write(qp, completions, source.all(), target.all(), messages);
                long elapsedNs = System.nanoTime() - startNs;
                if (source.memory().mismatch(target.memory()) >= 0
                        || 4 * (fabric.counter("node2", "port_xmit_data") - before) < messages * bytes) {
                    throw new AssertionError("the fabric did not carry the data");
                }
                System.out.println((double) messages * bytes / elapsedNs);
            }
        }

        private static void write(Qp qp, Cq completions, Slice from, Slice to, long messages) {
            long posted = 0;
            for (long done = 0; done < messages; done++) {
                while (posted < messages && posted - done < WINDOW) {
                    qp.write(posted++, from, to);
                }
                completions.take().orThrow();
            }
        }
    }
}
