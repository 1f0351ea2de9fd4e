package muslin.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.SplittableRandom;
import muslin.adapter.Adapter;
import muslin.cluster.Cluster;
import muslin.cluster.Host;
import muslin.cluster.NetworkPort;
import muslin.cluster.Places;
import muslin.wire.roce.IpGids;
import org.jspecify.annotations.Nullable;

/**
 * A running fabric's private directory, {@code /tmp/muslin-UID-NAME}. The launcher and the shim read it:
 *
 * <ul>
 *   <li>{@code pid}: locked for as long as the fabric runs
 *   <li>{@code door}, {@code control}: the sockets for programs and for commands
 *   <li>{@code hosts}: a line for each host, with its address and the names that are its alone, each followed by a tab
 *   <li>{@code interfaces}: a line for each network interface that the shim makes up, with its host, name and address
 *   <li>{@code mpi-hosts}: the hosts as Open MPI reads them
 *   <li>{@code libmuslin.so}, {@code bin/muslin}: links to the shim and the launcher
 *   <li>{@code log}: what a detached fabric prints
 *   <li>{@code opensm}: OpenSM's cache and dumps, unless the user names other places
 *   <li>{@code sm/HOST}: the configuration and log of a manager that Muslin has started there
 *   <li>{@code trees/HOST}: that host's {@code /sys} and {@code /dev}
 * </ul>
 */
public final class FabricDirectory {
    private static final int SOCKET_PATH_BYTES = 107;
    private static final int LOCK_ATTEMPTS = 10;
    private static final int LOCK_ATTEMPTS_OVER_REMAINS = 1500;
    private static final int LOCK_PAUSE_MS = 20;

    private final Path path;
    private final FileChannel lock;
    private final String areaName = "muslin-verbs-" + Long.toHexString(new SplittableRandom().nextLong());

    private FabricDirectory(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /** What the paths of this user's fabrics start with. */
    public static Path prefix() throws IOException {
        String base = System.getenv("MUSLIN_TMPDIR");
        return Path.of(base == null || base.isEmpty() ? "/tmp" : base, "muslin-" + ownUid() + "-")
                .toAbsolutePath();
    }

    private static Object ownUid() throws IOException {
        return Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    }

    public static Path pathOf(String name) throws IOException {
        return Path.of(prefix() + name);
    }

    /** Anyone can make a directory in /tmp, so its name proves nothing. */
    public static boolean isOwn(Path directory) throws IOException {
        return Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)
                && Files.getAttribute(directory, "unix:uid").equals(ownUid())
                && ((int) Files.getAttribute(directory, "unix:mode") & 0077) == 0;
    }

    /** Takes the name, clearing away whatever a dead fabric left under it. */
    static FabricDirectory claim(String name) throws IOException, InterruptedException {
        Path path = pathOf(name);
        if (path.resolve("control").toString().getBytes(UTF_8).length > SOCKET_PATH_BYTES
                || path.toString().matches(".*[\\s:].*")) {
            throw new IOException(path + " must be short enough for a socket and hold no space or colon:"
                    + " change MUSLIN_TMPDIR or the name");
        }
        // The lock may be with a process that is removing the remains, which takes a while if many hosts were used.
        for (int attempt = 0;
                attempt < LOCK_ATTEMPTS || (attempt < LOCK_ATTEMPTS_OVER_REMAINS && !namesALiveProcess(path));
                attempt++) {
            try {
                Files.createDirectory(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            } catch (FileAlreadyExistsException present) {
                if (!isOwn(path) && Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
                    throw new IOException(path + " is not a private directory of yours", present);
                }
            }
            FabricDirectory claimed = tryLock(path);
            if (claimed != null) {
                claimed.empty();
                claimed.lock.truncate(0);
                return claimed;
            }
            Thread.sleep(LOCK_PAUSE_MS);
        }
        throw new IllegalArgumentException("a fabric named '" + name + "' is already running");
    }

    private static boolean namesALiveProcess(Path directory) throws IOException {
        try {
            return ProcessHandle.of(Long.parseLong(
                            Files.readString(directory.resolve("pid")).strip()))
                    .isPresent();
        } catch (NoSuchFileException | NumberFormatException removedOrNotWrittenYet) {
            return false;
        }
    }

    /** Null if a fabric is running there, or if the directory is gone. */
    static @Nullable FabricDirectory tryLock(Path path) throws IOException {
        try {
            Path file = path.resolve("pid");
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() != null && Files.exists(file)) {
                return new FabricDirectory(path, channel);
            }
            channel.close();
            return null;
        } catch (NoSuchFileException removed) {
            return null;
        }
    }

    /** The pid comes last: it tells the launcher that the rest is there. */
    void furnish(Cluster cluster, int network, List<NetworkPort> interfaces, Installation installation)
            throws IOException {
        Files.write(
                path.resolve("interfaces"),
                interfaces.stream()
                        .map(port -> port.host().name() + " " + port.name() + " " + IpGids.text(port.ipv4()))
                        .toList());
        var hosts = new StringBuilder();
        var mpiHosts = new StringBuilder();
        var places = new Places(cluster);
        for (Host host : cluster.hosts()) {
            mpiHosts.append(host.name()).append(" slots=1\n");
            hosts.append(IpGids.text(network + host.number())).append('\t');
            for (Adapter adapter : host.adapters()) {
                for (String alias : places.aliases(adapter)) {
                    if (alias.chars().noneMatch(Character::isISOControl)) {
                        hosts.append(alias).append('\t');
                    }
                }
            }
            hosts.append('\n');
        }
        Files.writeString(path.resolve("hosts"), hosts);
        Files.writeString(path.resolve("mpi-hosts"), mpiHosts);
        // Now, while a lack of room can still be reported.
        Files.createFile(path.resolve("log"));
        Files.createDirectory(path.resolve("opensm"));
        Files.createSymbolicLink(path.resolve("libmuslin.so"), installation.shim());
        Files.createSymbolicLink(Files.createDirectory(path.resolve("bin")).resolve("muslin"), installation.launcher());
        lock.write(UTF_8.encode(ProcessHandle.current().pid() + "\n"));
    }

    Path path() {
        return path;
    }

    Path tree(Host host) {
        return path.resolve("trees").resolve(host.name());
    }

    /** Names the memory behind this fabric's verbs descriptors, so that it can be found in other processes. */
    String areaName() {
        return areaName;
    }

    private void empty() throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
            for (Path entry : entries) {
                if (!entry.endsWith("pid")) {
                    delete(entry);
                }
            }
        }
    }

    private static void delete(Path entry) throws IOException {
        if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(entry)) {
                for (Path inner : entries) {
                    delete(inner);
                }
            }
        }
        Files.deleteIfExists(entry);
    }

    void remove() throws IOException {
        try (lock) {
            empty();
            Files.deleteIfExists(path.resolve("pid"));
            Files.deleteIfExists(path);
        } catch (DirectoryNotEmptyException | NoSuchFileException notOursAnyMore) {
            // A new fabric has taken the name, or someone has removed the directory.
        }
    }
}
