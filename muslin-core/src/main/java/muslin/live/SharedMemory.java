package muslin.live;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import muslin.kernel.KernelException;
import muslin.kernel.Machine;

/** A mapped memfd. Its size is sealed, so a program cannot make the fabric fault by truncating it. */
final class SharedMemory implements Machine.Area {
    private static final int CLOSE_ON_EXEC_AND_SEALABLE = 3;
    private static final int F_DUPFD_CLOEXEC = 1030;
    private static final int F_ADD_SEALS = 1033;
    private static final int SEAL_SIZE_AND_SEALS = 7;
    private static final int READ_WRITE = 3;
    private static final int MAP_SHARED = 0x01;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
    private static final int MAP_FIXED = 0x10;
    private static final int MADV_REMOVE = 9;

    private final int fd;
    private final MemorySegment memory;

    private SharedMemory(int fd, long bytes, long fixedAddress) throws KernelException {
        this.fd = fd;
        long address = Libc.MMAP.call(
                fixedAddress, bytes, READ_WRITE, MAP_SHARED | (fixedAddress == 0 ? 0 : MAP_FIXED), fd, 0);
        if (address < 0) {
            Libc.close(fd);
        }
        memory = Libc.ALL_MEMORY.asSlice(Libc.check(address, "mapping shared memory"), bytes);
    }

    /** The address is 0, or one that {@link #vacate} gave. */
    static SharedMemory create(String name, long bytes, long address) throws KernelException {
        return create(name, bytes, bytes, address);
    }

    /** Maps only the start of the file. */
    static SharedMemory create(String name, long fileBytes, long bytes, long address) throws KernelException {
        try (Arena arena = Arena.ofConfined()) {
            long fd = Libc.check(
                    Libc.MEMFD_CREATE.call(arena.allocateFrom(name).address(), CLOSE_ON_EXEC_AND_SEALABLE),
                    "creating shared memory");
            long sized = Libc.FTRUNCATE.call(fd, fileBytes);
            if (sized < 0) {
                Libc.close(fd);
                Libc.check(sized, "sizing shared memory");
            }
            Libc.FCNTL.call(fd, F_ADD_SEALS, SEAL_SIZE_AND_SEALS);
            return new SharedMemory((int) fd, bytes, address);
        }
    }

    /** Maps what a link in {@code /proc/PID/fd} leads to. */
    static SharedMemory open(Path link) throws KernelException, IOException {
        long bytes = Files.size(link);
        try (Arena arena = Arena.ofConfined()) {
            long fd = Libc.OPEN.call(arena.allocateFrom(link.toString()).address(), Libc.O_RDWR | Libc.O_CLOEXEC);
            return new SharedMemory((int) Libc.check(fd, "opening " + link), bytes, 0);
        }
    }

    int fd() {
        return fd;
    }

    @Override
    public MemorySegment memory() {
        return memory;
    }

    @Override
    public void discard(long offset, long bytes) {
        if (Libc.MADVISE.call(memory.address() + offset, bytes, MADV_REMOVE) < 0) {
            memory.asSlice(offset, bytes).fill((byte) 0);
        }
    }

    @Override
    public int handOver() {
        return (int) Libc.FCNTL.call(fd, F_DUPFD_CLOEXEC, 0);
    }

    @Override
    public void close() {
        Libc.MUNMAP.call(memory.address(), memory.byteSize());
        Libc.close(fd);
    }

    /** Closes, but leaves zeros in place for threads that may still be reading. Returns the address, for reuse. */
    long vacate() {
        Libc.MMAP.call(memory.address(), memory.byteSize(), READ_WRITE, MAP_PRIVATE_ANONYMOUS | MAP_FIXED, -1, 0);
        Libc.close(fd);
        return memory.address();
    }
}
