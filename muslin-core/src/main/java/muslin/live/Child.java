package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import muslin.abi.Errno;
import muslin.kernel.KernelException;

/**
 * A process started with posix_spawn. Unlike {@link ProcessBuilder}, that passes on every inherited descriptor and any
 * bytes as arguments, and leaves the waiting to us.
 */
record Child(int pid) {
    private static final int OPAQUE_BYTES = 1024;
    private static final int RESET_SIGNAL_MASK = 0x08;
    private static final int NEW_SESSION = 0x80;

    /** Descriptor {@code fds[n]} becomes the child's descriptor n. */
    static Child spawn(List<byte[]> arguments, boolean ownSession, int... fds) throws KernelException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment argv = arena.allocate(JAVA_LONG, arguments.size() + 1L);
            for (int i = 0; i < arguments.size(); i++) {
                byte[] terminated = Arrays.copyOf(arguments.get(i), arguments.get(i).length + 1);
                argv.set(
                        JAVA_LONG,
                        8L * i,
                        arena.allocateFrom(JAVA_BYTE, terminated).address());
            }
            long attributes = arena.allocate(OPAQUE_BYTES, 8).address();
            Libc.POSIX_SPAWNATTR_INIT.call(attributes);
            Libc.POSIX_SPAWNATTR_SETFLAGS.call(attributes, RESET_SIGNAL_MASK | (ownSession ? NEW_SESSION : 0));
            long actions = arena.allocate(OPAQUE_BYTES, 8).address();
            Libc.POSIX_SPAWN_FILE_ACTIONS_INIT.call(actions);
            for (int target = 0; target < fds.length; target++) {
                Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, fds[target], target);
            }
            MemorySegment pid = arena.allocate(JAVA_INT);
            long errno = Libc.POSIX_SPAWN.call(
                    pid.address(), argv.get(JAVA_LONG, 0), actions, attributes, argv.address(), Libc.environment());
            Libc.POSIX_SPAWN_FILE_ACTIONS_DESTROY.call(actions);
            Libc.check(-errno, "starting " + new String(arguments.getFirst(), UTF_8));
            return new Child(pid.get(JAVA_INT, 0));
        }
    }

    static List<byte[]> encode(String... words) {
        var encoded = new ArrayList<byte[]>();
        for (String word : words) {
            encoded.add(word.getBytes(UTF_8));
        }
        return encoded;
    }

    /** Returns the status as a shell gives it. With {@code reapOthers}, any other child that ends is reaped too. */
    int await(boolean reapOthers) throws KernelException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment status = arena.allocate(JAVA_INT);
            for (long ended = 0; ended != pid; ) {
                ended = Libc.WAITPID.call(reapOthers ? -1 : pid, status.address(), 0);
                Libc.check(ended == -Errno.EINTR ? 0 : ended, "waiting for a process");
            }
            int signal = status.get(JAVA_INT, 0) & 0x7F;
            return signal != 0 ? 128 + signal : (status.get(JAVA_INT, 0) >> 8) & 0xFF;
        }
    }
}
