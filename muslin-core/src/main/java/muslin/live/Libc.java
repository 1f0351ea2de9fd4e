package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Locale;
import muslin.kernel.KernelException;

/**
 * Calls into the C library. Every function goes through one handle of six integer arguments, since each further
 * signature would add tens of milliseconds to start-up. A failure gives minus the errno.
 */
@SuppressWarnings("restricted")
enum Libc {
    ACCEPT4,
    BIND,
    CHDIR,
    CLOSE,
    DUP2,
    EPOLL_CREATE1,
    EPOLL_CTL,
    EPOLL_WAIT,
    FCNTL,
    FTRUNCATE,
    GETEUID,
    GETPGRP,
    GETRLIMIT,
    GETSOCKOPT,
    KILL,
    LISTEN,
    MADVISE,
    MALLOC_TRIM,
    MEMFD_CREATE,
    MMAP(true),
    MUNMAP,
    OPEN,
    PIPE2,
    POSIX_SPAWN,
    POSIX_SPAWN_FILE_ACTIONS_ADDDUP2,
    POSIX_SPAWN_FILE_ACTIONS_DESTROY,
    POSIX_SPAWN_FILE_ACTIONS_INIT,
    POSIX_SPAWNATTR_INIT,
    POSIX_SPAWNATTR_SETFLAGS,
    PRCTL,
    PREAD(true),
    PROCESS_VM_READV(true),
    PROCESS_VM_WRITEV(true),
    PWRITE(true),
    RECVMMSG,
    RECVMSG(true),
    SCHED_GETAFFINITY,
    SCHED_GETCPU,
    SCHED_SETAFFINITY,
    SCHED_YIELD,
    SEND(true),
    SENDMMSG,
    SENDMSG(true),
    SETPGID,
    SETSOCKOPT,
    SHUTDOWN,
    SIGNAL(true),
    SOCKET,
    SOCKETPAIR,
    STRERROR(true),
    SYSCALL(true),
    TCGETPGRP,
    WAITPID,
    WRITE(true);

    static final boolean IS_X86 = System.getProperty("os.arch").equals("amd64");
    static final int O_RDWR = 2;
    static final int O_CLOEXEC = 0x8_0000;

    /** For memory whose bounds the caller knows. */
    static final MemorySegment ALL_MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));
    private static final ThreadLocal<MemorySegment> ERRNO =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

    @SuppressWarnings("ImmutableEnumChecker")
    private final MemorySegment function;

    private final boolean returnsLong;

    Libc() {
        this(false);
    }

    Libc(boolean returnsLong) {
        this.returnsLong = returnsLong;
        function = Linker.nativeLinker().defaultLookup().findOrThrow(name().toLowerCase(Locale.ROOT));
    }

    long call(long a, long b, long c, long d, long e, long f) {
        MemorySegment errno = ERRNO.get();
        long result;
        try {
            result = (long) CALL.invokeExact(function, errno, a, b, c, d, e, f);
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
        result = returnsLong ? result : (int) result;
        return result == -1 ? -errno.get(JAVA_INT, 0) : result;
    }

    long call(long a, long b, long c, long d) {
        return call(a, b, c, d, 0, 0);
    }

    long call(long a, long b, long c) {
        return call(a, b, c, 0, 0, 0);
    }

    long call(long a, long b) {
        return call(a, b, 0, 0, 0, 0);
    }

    long call(long a) {
        return call(a, 0, 0, 0, 0, 0);
    }

    long call() {
        return call(0, 0, 0, 0, 0, 0);
    }

    /** Passes a good result on. */
    static long check(long result, String what) throws KernelException {
        if (result < 0) {
            throw new KernelException((int) -result, what + ": " + describe((int) -result));
        }
        return result;
    }

    static String describe(int errno) {
        return ALL_MEMORY.getString(STRERROR.call(errno));
    }

    static void close(long fd) {
        CLOSE.call(fd);
    }

    /** The address of the process's own environment. */
    static long environment() {
        return ALL_MEMORY.get(
                JAVA_LONG,
                Linker.nativeLinker().defaultLookup().findOrThrow("environ").address());
    }
}
