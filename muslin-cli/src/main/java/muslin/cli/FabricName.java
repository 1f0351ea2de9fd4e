package muslin.cli;

import java.io.IOException;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import muslin.live.FabricDirectory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Picks a fabric. The launcher's {@code on} follows the same rule. */
final class FabricName {
    private static final String DEFAULT = "default";

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The fabric's name. Default: $MUSLIN_FABRIC, or else 'default'."
                    + " A lone running fabric is found without it.")
    @Nullable
    String given;

    private @Nullable String asked() {
        String inherited = System.getenv("MUSLIN_FABRIC");
        return given != null || inherited == null || inherited.isEmpty() ? given : inherited;
    }

    /** Only the private fabrics of {@code run} have a dot in their names. */
    private static boolean isPublic(String name) {
        return name.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,39}");
    }

    String forNewFabric() {
        String name = asked();
        if (name == null || (given == null && name.startsWith("run."))) {
            return DEFAULT;
        }
        if (!isPublic(name)) {
            throw new IllegalArgumentException(
                    "--name: '" + name + "' is not a fabric name: use up to 40 letters, digits, _ and -");
        }
        return name;
    }

    SocketChannel connect() throws IOException {
        String name = asked();
        SocketChannel channel = tryConnect(name == null ? DEFAULT : name);
        if (channel != null) {
            return channel;
        }
        List<String> running = running();
        channel = name == null && running.size() == 1 ? tryConnect(running.getFirst()) : null;
        if (channel != null) {
            return channel;
        }
        String problem = name != null
                ? "no fabric named '" + name + "' is running"
                : running.isEmpty() ? "no fabric is running" : "several fabrics are running";
        throw new IllegalArgumentException(problem + "; "
                + (running.isEmpty()
                        ? "start one with 'muslin up --detach'"
                        : "pick one with --name: " + String.join(", ", running)));
    }

    private static List<String> running() throws IOException {
        Path prefix = FabricDirectory.prefix();
        String start = prefix.getFileName().toString();
        var names = new TreeSet<String>();
        try (DirectoryStream<Path> directories = Files.newDirectoryStream(prefix.getParent(), start + "*")) {
            for (Path directory : directories) {
                String name = directory.getFileName().toString().substring(start.length());
                SocketChannel channel = isPublic(name) ? tryConnect(name) : null;
                if (channel != null) {
                    channel.close();
                    names.add(name);
                }
            }
        }
        return List.copyOf(names);
    }

    private static @Nullable SocketChannel tryConnect(String name) throws IOException {
        Path directory = FabricDirectory.pathOf(name);
        try {
            return !name.contains("/") && FabricDirectory.isOwn(directory)
                    ? SocketChannel.open(UnixDomainSocketAddress.of(directory.resolve(ControlServer.SOCKET)))
                    : null;
        } catch (SocketException notRunning) {
            return null;
        }
    }
}
