package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import muslin.kernel.KernelException;
import muslin.kernel.Wreck;

/**
 * Cleans up after a fabric that was killed: ends its programs' polling and removes its directory. Until then it is only
 * a shell that waits on a pipe.
 */
public final class Undertaker {
    private static final String WATCH = "read -r _ || exec \"$@\"";
    private static final String BOARD = "/proc/self/fd/3";

    private final Child watcher;
    private final int pipe;

    Undertaker(FabricDirectory directory, int boardFd) throws KernelException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ends = arena.allocate(JAVA_INT, 2);
            Libc.check(Libc.PIPE2.call(ends.address(), Libc.O_CLOEXEC), "creating a pipe");
            pipe = ends.get(JAVA_INT, 4);
            int nothing = (int) Libc.OPEN.call(arena.allocateFrom("/dev/null").address(), Libc.O_RDWR | Libc.O_CLOEXEC);
            List<byte[]> command = Child.encode(
                    "/bin/sh",
                    "-c",
                    WATCH,
                    "muslin-undertaker",
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "--enable-native-access=ALL-UNNAMED",
                    "-XX:-UsePerfData",
                    "-XX:+UseSerialGC",
                    "-cp",
                    ownJar(),
                    Undertaker.class.getName(),
                    directory.path().toString(),
                    directory.areaName());
            watcher = Child.spawn(command, true, ends.get(JAVA_INT, 0), nothing, nothing, boardFd);
            Libc.close(ends.get(JAVA_INT, 0));
            Libc.close(nothing);
        }
    }

    /** The class path would not do: as a library, Muslin may be on the module path or under a loader of its own. */
    private static String ownJar() {
        URL location = Undertaker.class.getProtectionDomain().getCodeSource().getLocation();
        // A class from an AOT cache has none if its jar's path has a space. Only the launcher uses such a cache.
        return location == null
                ? System.getProperty("java.class.path")
                : URLDecoder.decode(location.getPath().replace("+", "%2B"), UTF_8);
    }

    int pid() {
        return watcher.pid();
    }

    /** The fabric has cleaned up after itself. */
    void dismiss() {
        try (Arena arena = Arena.ofConfined()) {
            Libc.WRITE.call(pipe, arena.allocateFrom("\n").address(), 1);
        }
        Libc.close(pipe);
        Libc.WAITPID.call(watcher.pid(), 0, 0);
    }

    /** Takes the fabric's directory and the name of its verbs memory. */
    public static void main(String[] arguments) throws IOException, KernelException {

        new Board(SharedMemory.open(Path.of(BOARD)).memory()).abandon();
        try (DirectoryStream<Path> processes = Files.newDirectoryStream(Path.of("/proc"), "[0-9]*")) {
            for (Path process : processes) {
                flushQueues(process.resolve("fd"), "/memfd:" + arguments[1] + " (deleted)");
            }
        }
        FabricDirectory remains = FabricDirectory.tryLock(Path.of(arguments[0]));
        if (remains != null) {
            remains.remove();
        }
    }

    private static void flushQueues(Path descriptors, String target) {
        for (String name : Objects.requireNonNullElse(descriptors.toFile().list(), new String[0])) {
            try {
                if (Files.readSymbolicLink(descriptors.resolve(name)).toString().equals(target)) {
                    SharedMemory area = SharedMemory.open(descriptors.resolve(name));
                    Wreck.flush(area.memory());
                    area.close();
                }
            } catch (IOException | KernelException gone) {
                // The descriptor was closed meanwhile, so nobody is polling its queues.
            }
        }
    }
}
