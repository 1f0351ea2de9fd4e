package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import muslin.transport.Ranges;

/**
 * Another process's memory. Bulk copies go by its pid, which is fastest. Small ones go through the descriptor that it
 * gave us, as all do where the system forbids the other way.
 */
final class ProcessMemory {
    /** Up to here two calls on the descriptor cost less than one by pid. */
    private static final int FEW_RANGES = 2;

    private static final int FEW_BYTES = 4096;
    private static final int IOVEC_BYTES = 16;

    /** Room for the calls' arguments. */
    private static final class Scratch {
        final MemorySegment local = Arena.ofAuto().allocate((Ranges.CAPACITY + 1L) * IOVEC_BYTES, 8);
        final MemorySegment remote = Arena.ofAuto().allocate(local.byteSize(), 8);
        final MemorySegment bounce = Arena.ofAuto().allocate(2 * FEW_BYTES, 8);
    }

    private static final ThreadLocal<Scratch> SCRATCH = ThreadLocal.withInitial(Scratch::new);

    private final int pid;
    private final int fd;
    final MemoryMap map;
    private long guardAddress;
    private volatile boolean byPid;
    private volatile boolean alive = true;

    ProcessMemory(int pid, int fd, MemoryMap map) {
        this.map = map;
        this.pid = pid;
        this.fd = fd;
    }

    /**
     * A pid outlives its memory: after exec it means another program's. So each call by pid starts with a byte at an
     * address that only this program has mapped, and stops there if that is gone.
     */
    void guardWith(long address) {
        if (guardAddress == 0) {
            guardAddress = address;
            byPid = pid > 0;
        }
    }

    boolean read(long address, byte[] into, int at, int length) {
        MemorySegment bounce = SCRATCH.get().bounce;
        for (int done = 0; done < length; ) {
            int bytes = (int) Math.min(length - done, bounce.byteSize());
            if (!transfer(Libc.PREAD, address + done, bounce.address(), bytes)) {
                return false;
            }
            MemorySegment.copy(bounce, JAVA_BYTE, 0, into, at + done, bytes);
            done += bytes;
        }
        return true;
    }

    boolean write(long address, byte[] from, int at, int length) {
        return write(address, from, at, length, false);
    }

    /** For memory that was not registered. Unlike the descriptor, a call by pid respects a read-only page. */
    boolean writeReply(long address, byte[] from, int length) {
        return write(address, from, 0, length, true);
    }

    private boolean write(long address, byte[] from, int at, int length, boolean checked) {
        Scratch scratch = SCRATCH.get();
        MemorySegment bounce = scratch.bounce;
        for (int done = 0; done < length; ) {
            int bytes = (int) Math.min(length - done, bounce.byteSize());
            MemorySegment.copy(from, at + done, bounce, JAVA_BYTE, 0, bytes);
            long written = 0;
            if (checked && byPid) {
                putVector(scratch.local, 1, bounce.address(), bytes);
                putVector(scratch.remote, 1, address + done, bytes);
                written = callByPid(scratch, Libc.PROCESS_VM_WRITEV, 1, 1);
            }
            if ((checked && byPid)
                    ? written != bytes
                    : !transfer(Libc.PWRITE, address + done, bounce.address(), bytes)) {
                return false;
            }
            done += bytes;
        }
        return true;
    }

    /** Returns the first of these ranges that could not be moved, or the end. */
    int move(Ranges ranges, int first, int end, long staging, boolean writing) {
        int next = first;
        while (next < end) {
            if (byPid && !isSmall(ranges, next, end - 1)) {
                next = moveByPid(ranges, next, end, staging, writing);
            }
            // The descriptor also gets through where a registered page has since been protected, as an adapter would.
            if (next < end) {
                Libc function = writing ? Libc.PWRITE : Libc.PREAD;
                if (!transfer(function, ranges.address(next), staging + ranges.stagedAt(next), ranges.length(next))) {
                    break;
                }
                next++;
            }
        }
        return next;
    }

    private static boolean isSmall(Ranges ranges, int first, int last) {
        return last - first < FEW_RANGES && ranges.length(first) <= FEW_BYTES && ranges.length(last) <= FEW_BYTES;
    }

    private int moveByPid(Ranges ranges, int first, int after, long staging, boolean writing) {
        Scratch scratch = SCRATCH.get();
        int remoteCount = 0;
        long start = 0;
        long end = -1;
        for (int i = first; i < after; i++) {
            putVector(scratch.local, i - first + 1, staging + ranges.stagedAt(i), ranges.length(i));
            // Each remote piece costs as much as a page. Reads may join; writes must keep their order.
            if (writing || ranges.address(i) != end) {
                remoteCount++;
                start = ranges.address(i);
            }
            end = ranges.address(i) + ranges.length(i);
            putVector(scratch.remote, remoteCount, start, end - start);
        }
        long moved = callByPid(
                scratch, writing ? Libc.PROCESS_VM_WRITEV : Libc.PROCESS_VM_READV, after - first, remoteCount);
        int next = first;
        for (; next < after && moved >= ranges.length(next); next++) {
            moved -= ranges.length(next);
        }
        return next;
    }

    /** The vectors start at index 1. Returns how many of their bytes moved. */
    private long callByPid(Scratch scratch, Libc function, int localCount, int remoteCount) {
        putVector(scratch.local, 0, scratch.bounce.address(), 1);
        putVector(scratch.remote, 0, guardAddress, 1);
        long moved = function.call(
                pid, scratch.local.address(), localCount + 1, scratch.remote.address(), remoteCount + 1, 0);
        if (moved <= 0) {
            byPid = false;
        }
        return Math.max(0, moved - 1);
    }

    private static void putVector(MemorySegment vectors, int index, long address, long bytes) {
        vectors.set(JAVA_LONG, (long) index * IOVEC_BYTES, address);
        vectors.set(JAVA_LONG, (long) index * IOVEC_BYTES + 8, bytes);
    }

    private boolean transfer(Libc function, long address, long buffer, int length) {
        if (!alive || address < 0) {
            return false;
        }
        long moved = function.call(fd, buffer, length, address);
        if (moved == 0) {
            alive = false;
        }
        return moved == length;
    }

    boolean isMapped(long address, long length, boolean writable) {
        return alive && map.covers(address, length, writable);
    }

    boolean isAlive() {
        return alive;
    }

    int pid() {
        return pid;
    }

    /** No copy may be under way. */
    void close() {
        alive = false;
        byPid = false;
        Libc.close(fd);
        map.close();
    }
}
