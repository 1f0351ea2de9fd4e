package muslin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;
import muslin.Fabric;
import picocli.CommandLine;

/**
 * Runs commands inside the fabric's process on behalf of {@link FabricCommand}. A request is a count and that many
 * arguments; {@link ControlFrames} has the reply.
 */
final class ControlServer {
    static final String SOCKET = "control";

    private static final ThreadGroup THREADS = new ThreadGroup("muslin-control");

    private static final Set<Thread> ANSWERING = ConcurrentHashMap.newKeySet();
    private static final long LAST_WORDS_NS = 1_000_000_000;

    private ControlServer() {}

    /** The fabric has closed. Lets the commands that ended with it tell their clients so. */
    static void stop() {
        // An exiting JVM waits 300 ms for any thread that is blocked in a system call.
        THREADS.interrupt();
        for (long startNs = System.nanoTime(); !ANSWERING.isEmpty() && System.nanoTime() - startNs < LAST_WORDS_NS; ) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    static void serve(Fabric fabric) throws IOException {
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(fabric.directory().resolve(SOCKET)));
        Thread.ofPlatform().group(THREADS).daemon().start(() -> {
            while (server.isOpen()) {
                try {
                    SocketChannel client = server.accept();
                    // Not in the group: an interrupt would close the socket under a capture's last packets.
                    Thread.ofPlatform().group(THREADS.getParent()).daemon().start(() -> answer(client, fabric));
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
            if (!client.getOption(ExtendedSocketOptions.SO_PEERCRED)
                    .user()
                    .equals(Files.getOwner(fabric.directory()))) {
                return;
            }
            String[] arguments = new String[count];
            for (int i = 0; i < count; i++) {
                arguments[i] = in.readUTF();
            }

            var frames = new ControlFrames(client);
            OutputStream output = frames.stream(ControlFrames.OUTPUT);
            CommandLine command = Main.commandLine(arguments, fabric)
                    .setOut(new PrintWriter(output, false, UTF_8))
                    .setErr(new PrintWriter(frames.stream(ControlFrames.ERRORS), true, UTF_8));
            boolean stops = false;
            for (CommandLine subcommand : command.getSubcommands().values()) {
                if (subcommand.getCommand() instanceof FabricCommand served) {
                    served.client = new FabricCommand.Client(in, output);
                    stops = served instanceof DownCommand;
                }
            }
            ANSWERING.add(Thread.currentThread());
            int status = command.execute(arguments);
            try {
                command.getOut().flush();
                frames.end(status);
            } finally {
                ANSWERING.remove(Thread.currentThread());
                if (stops && fabric.isClosed()) {
                    stop();
                    // The socket then closes with the process, which is what the client waits for.
                    Runtime.getRuntime().halt(0);
                }
            }
        } catch (IOException hungUp) {
            // The client has gone, or only came to see whether the fabric runs.
        }
    }
}
