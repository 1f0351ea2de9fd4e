package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import muslin.kernel.KernelException;

/** The parts of Unix sockets that Java's channels lack: whole messages, descriptors and the peer's process id. */
final class UnixSocket {
    static final int DONT_WAIT_NOR_SIGNAL = 0x40 | 0x4000;

    /** The process at the other end. */
    record Peer(int pid, int uid) {}

    private static final int AF_UNIX = 1;

    static final int STREAM = 1;
    static final int SEQPACKET = 5;
    private static final int NONBLOCK = 0x800;
    private static final int SOL_SOCKET = 1;
    private static final int SO_PEERCRED = 17;
    private static final int SCM_RIGHTS = 1;
    private static final int MSG_CMSG_CLOEXEC = 0x4000_0000;
    private static final int BACKLOG = 4096;
    private static final int MAX_FDS = 2;

    private static final int MSGHDR_BYTES = 56;
    private static final int IOV_AT = 16;
    private static final int IOV_COUNT_AT = 24;
    private static final int CONTROL_AT = 32;
    private static final int CONTROL_BYTES_AT = 40;
    private static final int CMSGHDR_BYTES = 16;

    private UnixSocket() {}

    /** A name that starts with a zero byte is abstract: it vanishes with the socket. */
    static int bind(String name) throws KernelException {
        long fd = Libc.check(Libc.SOCKET.call(AF_UNIX, SEQPACKET | Libc.O_CLOEXEC | NONBLOCK, 0), "creating a socket");
        try (Arena arena = Arena.ofConfined()) {
            byte[] path = name.getBytes(UTF_8);
            MemorySegment address = arena.allocate(2L + path.length, 2);
            address.set(JAVA_SHORT, 0, (short) AF_UNIX);
            MemorySegment.copy(path, 0, address, JAVA_BYTE, 2, path.length);
            long bound = Libc.BIND.call(fd, address.address(), address.byteSize());
            if (bound < 0) {
                Libc.close(fd);
                Libc.check(bound, "binding " + name);
            }
        }
        return (int) fd;
    }

    static int listen(Path path) throws KernelException {
        int fd = bind(path.toString());
        Libc.LISTEN.call(fd, BACKLOG);
        return fd;
    }

    static int[] pair(int type) throws KernelException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment fds = arena.allocate(JAVA_INT, 2);
            Libc.check(Libc.SOCKETPAIR.call(AF_UNIX, type | Libc.O_CLOEXEC, 0, fds.address()), "creating sockets");
            return fds.toArray(JAVA_INT);
        }
    }

    static Peer peer(int socket) throws KernelException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment credentials = arena.allocate(JAVA_INT, 4);
            credentials.set(JAVA_INT, 12, 12);
            long at = credentials.address();
            Libc.check(Libc.GETSOCKOPT.call(socket, SOL_SOCKET, SO_PEERCRED, at, at + 12, 0), "asking for the peer");
            return new Peer(credentials.get(JAVA_INT, 0), credentials.get(JAVA_INT, 4));
        }
    }

    /** Sends a number, and up to two descriptors with it. Never blocks. */
    static boolean send(int socket, int value, int... fds) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment control = arena.allocate(CMSGHDR_BYTES + 4 * MAX_FDS, 8);
            control.set(JAVA_LONG, 0, CMSGHDR_BYTES + 4L * fds.length);
            control.set(JAVA_INT, 8, SOL_SOCKET);
            control.set(JAVA_INT, 12, SCM_RIGHTS);
            MemorySegment.copy(fds, 0, control, JAVA_INT, CMSGHDR_BYTES, fds.length);
            MemorySegment message = message(arena, arena.allocateFrom(JAVA_INT, value), control);
            return Libc.SENDMSG.call(socket, message.address(), DONT_WAIT_NOR_SIGNAL) > 0;
        }
    }

    /** Fills the array with the start of a waiting message, and returns the descriptors that came with it. */
    static int[] receive(int socket, byte[] into) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment data = arena.allocate(into.length);
            MemorySegment control = arena.allocate(CMSGHDR_BYTES + 4 * MAX_FDS, 8);
            Libc.RECVMSG.call(socket, message(arena, data, control).address(), DONT_WAIT_NOR_SIGNAL | MSG_CMSG_CLOEXEC);
            MemorySegment.copy(data, JAVA_BYTE, 0, into, 0, into.length);
            long fdBytes = control.get(JAVA_INT, 12) == SCM_RIGHTS ? control.get(JAVA_LONG, 0) - CMSGHDR_BYTES : 0;
            return control.asSlice(CMSGHDR_BYTES, fdBytes).toArray(JAVA_INT);
        }
    }

    private static MemorySegment message(Arena arena, MemorySegment data, MemorySegment control) {
        MemorySegment header = arena.allocate(MSGHDR_BYTES, 8);
        header.set(
                JAVA_LONG,
                IOV_AT,
                arena.allocateFrom(JAVA_LONG, data.address(), data.byteSize()).address());
        header.set(JAVA_LONG, IOV_COUNT_AT, 1);
        header.set(JAVA_LONG, CONTROL_AT, control.address());
        header.set(JAVA_LONG, CONTROL_BYTES_AT, control.byteSize());
        return header;
    }
}
