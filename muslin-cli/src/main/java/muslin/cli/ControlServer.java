package muslin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;
import muslin.Fabric;
import picocli.CommandLine;

/**
 * Runs commands inside the fabric's process on behalf of {@link FabricCommand}. A request is a count and that many
 * arguments; the reply is the exit status, standard output and standard error.
 */
final class ControlServer {
    static final String SOCKET = "control";

    private static final int MAX_ARGUMENTS = 256;

    private static final ThreadGroup THREADS = new ThreadGroup("muslin-control");

    private ControlServer() {}

    /** An exiting JVM waits 300 ms for any thread that is blocked in a system call. */
    static void stop() {
        THREADS.interrupt();
    }

    static void serve(Fabric fabric) throws IOException {
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(fabric.directory().resolve(SOCKET)));
        Thread.ofPlatform().group(THREADS).daemon().start(() -> {
            while (server.isOpen()) {
                try {
                    SocketChannel client = server.accept();
                    Thread.ofPlatform().daemon().start(() -> answer(client, fabric));
                } catch (IOException stoppedOrOutOfDescriptors) {
                    LockSupport.parkNanos(50_000_000);
                }
            }
        });
    }

    private static void answer(SocketChannel client, Fabric fabric) {
        try (client) {
            var in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(client)));
            int count = in.readUnsignedShort();
            if (count > MAX_ARGUMENTS
                    || !client.getOption(ExtendedSocketOptions.SO_PEERCRED)
                            .user()
                            .equals(Files.getOwner(fabric.directory()))) {
                return;
            }
            String[] arguments = new String[count];
            for (int i = 0; i < count; i++) {
                arguments[i] = in.readUTF();
            }
            var output = new StringWriter();
            var errors = new StringWriter();
            CommandLine command = Main.commandLine(arguments, fabric)
                    .setOut(new PrintWriter(output))
                    .setErr(new PrintWriter(errors));
            int status = command.execute(arguments);
            var out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(client)));
            out.writeInt(status);
            for (StringWriter text : List.of(output, errors)) {
                byte[] bytes = text.toString().getBytes(UTF_8);
                out.writeInt(bytes.length);
                out.write(bytes);
            }
            try {
                out.flush();
            } finally {
                if (fabric.isClosed()) {
                    // The socket then closes with the process, which is what the client waits for.
                    Runtime.getRuntime().halt(0);
                }
            }
        } catch (IOException hungUp) {
            // The client has gone, or only came to see whether the fabric runs.
        }
    }
}
