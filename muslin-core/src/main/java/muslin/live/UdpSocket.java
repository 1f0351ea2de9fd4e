package muslin.live;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import muslin.kernel.KernelException;
import muslin.wire.roce.IpGids;
import muslin.wire.roce.Udp;

/**
 * An ordinary UDP socket on RoCE's port. It is never connected and it forbids fragments, so Linux gives a datagram the IP
 * identification 0, and counts up from there in a train that it cuts into datagrams. The ICRC depends on that.
 */
final class UdpSocket {
    static final int SOL_SOCKET = 1;
    static final int SOL_IP = 0;
    static final int SOL_UDP = 17;
    static final int IP_TOS = 1;
    static final int IP_TTL = 2;
    static final int UDP_SEGMENT = 103;
    static final int UDP_GRO = 104;
    static final int SO_RXQ_OVFL = 40;

    private static final int AF_INET = 2;
    private static final int DATAGRAMS_NOT_BLOCKING = 2 | 0x800;
    private static final int SO_SNDBUF = 7;
    private static final int SO_RCVBUF = 8;
    private static final int IP_MTU_DISCOVER = 10;
    private static final int IP_PMTUDISC_DO = 2;
    private static final int IP_RECVTTL = 12;
    private static final int IP_RECVTOS = 13;

    /** The machine's limits may allow less. */
    private static final int BUFFER_BYTES = 4 << 20;

    final int fd;

    /** Whether the kernel cuts a train of equal datagrams up itself. */
    final boolean segments;

    UdpSocket(int ipv4) throws KernelException {
        fd = (int) Libc.check(
                Libc.SOCKET.call(AF_INET, DATAGRAMS_NOT_BLOCKING | Libc.O_CLOEXEC, 0), "creating a UDP socket");
        set(SOL_SOCKET, SO_SNDBUF, BUFFER_BYTES);
        set(SOL_SOCKET, SO_RCVBUF, BUFFER_BYTES);
        set(SOL_SOCKET, SO_RXQ_OVFL, 1);
        set(SOL_IP, IP_RECVTTL, 1);
        set(SOL_IP, IP_RECVTOS, 1);
        set(SOL_UDP, UDP_GRO, 1);
        segments = set(SOL_UDP, UDP_SEGMENT, 0) == 0;
        try (Arena arena = Arena.ofConfined()) {
            Libc.check(set(SOL_IP, IP_MTU_DISCOVER, IP_PMTUDISC_DO), "forbidding fragments");
            MemorySegment address = arena.allocate(UdpMessages.ADDRESS_BYTES, 4);
            UdpMessages.putAddress(address, 0, ipv4);
            Libc.check(
                    Libc.BIND.call(fd, address.address(), address.byteSize()),
                    "binding " + IpGids.text(ipv4) + ":" + Udp.ROCE_PORT);
        } catch (KernelException failure) {
            Libc.close(fd);
            throw failure;
        }
    }

    private long set(int level, int name, int value) {
        try (Arena arena = Arena.ofConfined()) {
            return Libc.SETSOCKOPT.call(
                    fd,
                    level,
                    name,
                    arena.allocateFrom(ValueLayout.JAVA_INT, value).address(),
                    Integer.BYTES,
                    0);
        }
    }

    int receiveBufferBytes() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment valueAndSize = arena.allocateFrom(ValueLayout.JAVA_INT, 0, Integer.BYTES);
            long at = valueAndSize.address();
            Libc.GETSOCKOPT.call(fd, SOL_SOCKET, SO_RCVBUF, at, at + Integer.BYTES, 0);
            return valueAndSize.get(ValueLayout.JAVA_INT, 0);
        }
    }
}
