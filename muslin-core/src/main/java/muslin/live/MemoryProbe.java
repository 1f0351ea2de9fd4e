package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/** Tries the two ways into a program's memory on this process's own, which is under the same system call filter. */
public final class MemoryProbe {
    private static final long MARK = 0x6d75_736c_696eL;

    private MemoryProbe() {}

    public static boolean worksByDescriptor() {
        try (Arena arena = Arena.ofConfined();
                FileChannel memory = FileChannel.open(Path.of("/proc/self/mem"), StandardOpenOption.WRITE)) {
            MemorySegment word = arena.allocate(JAVA_LONG);
            memory.write(arena.allocateFrom(JAVA_LONG, MARK).asByteBuffer(), word.address());
            return word.get(JAVA_LONG, 0) == MARK;
        } catch (IOException refused) {
            return false;
        }
    }

    public static boolean worksByPid() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment word = arena.allocate(JAVA_LONG);
            long vector =
                    arena.allocateFrom(JAVA_LONG, word.address(), Long.BYTES).address();
            return Stream.of(Libc.PROCESS_VM_READV, Libc.PROCESS_VM_WRITEV)
                    .allMatch(copy -> copy.call(ProcessHandle.current().pid(), vector, 1, vector, 1, 0) == Long.BYTES);
        }
    }
}
