package example;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Random;
import muslin.api.Cq;
import muslin.api.Device;
import muslin.api.Muslin;
import muslin.api.Qp;
import muslin.api.QpAddress;
import muslin.api.QpOptions;
import muslin.api.Region;
import muslin.junit.WithFabric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Java is the client of a stock ibv_rc_pingpong, which answers from the buffer that it has received into. */
@WithFabric(live = true)
class NativePeerTest {
    private static final int PORT = 18600;
    private static final int BYTES = 16384;
    private static final int ROUNDS = 100;

    @Test
    @Timeout(60)
    void randomBytesComeBackFromAStockServer(Muslin fabric) throws Exception {
        Process server = fabric.command("node2", "ibv_rc_pingpong", "-p" + PORT, "-s" + BYTES, "-n" + ROUNDS)
                .redirectErrorStream(true)
                .start();
        try (Device device = fabric.open("node1")) {
            Cq completions = device.createCq();
            Qp qp = device.createQp(completions, completions, QpOptions.reliable().mtu(1024));
            qp.connect(exchangeAddresses(qp.address(), dial(server, fabric.address("node2"))));

            byte[] message = new byte[BYTES];
            Region out = device.register(MemorySegment.ofArray(message));
            Region in = device.allocate(BYTES);
            var random = new Random(fabric.seed());
            for (int round = 0; round < ROUNDS; round++) {
                random.nextBytes(message);
                qp.receive(round, in.all());
                qp.send(round, out.all());
                completions.take().orThrow();
                completions.take().orThrow();
                assertArrayEquals(message, in.memory().toArray(JAVA_BYTE));
            }
            assertEquals(0, server.waitFor());
            assertTrue(4 * fabric.counter("node2", "port_xmit_data") > ROUNDS * BYTES);
        } finally {
            server.destroyForcibly();
        }
    }

    private static Socket dial(Process server, InetAddress host) throws IOException, InterruptedException {
        while (server.isAlive()) {
            try {
                return new Socket(host, PORT);
            } catch (ConnectException notListeningYet) {
                Thread.sleep(10);
            }
        }
        throw new AssertionError(server.inputReader().readAllAsString());
    }

    /** The tool's own handshake: LID, QP number, PSN and GID in hexadecimal, each way. */
    private static QpAddress exchangeAddresses(QpAddress own, Socket socket) throws IOException {
        try (socket) {
            byte[] offer = "%04x:%06x:%06x:%032x\0".formatted(own.lid(), own.qpn(), own.psn(), 0).getBytes(US_ASCII);
            socket.getOutputStream().write(offer);
            String[] answer = new String(socket.getInputStream().readNBytes(offer.length), US_ASCII).split(":");
            socket.getOutputStream().write("done\0".getBytes(US_ASCII));
            return new QpAddress(
                    Integer.parseInt(answer[0], 16), Integer.parseInt(answer[1], 16), Integer.parseInt(answer[2], 16));
        }
    }
}
