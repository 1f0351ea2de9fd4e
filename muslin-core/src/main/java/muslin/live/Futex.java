package muslin.live;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Sleeping on a word that other processes share. An instance belongs to one thread. */
final class Futex {
    static final long FOREVER = Long.MAX_VALUE;

    private static final int SYSTEM_CALL = Libc.IS_X86 ? 202 : 98;
    private static final int WAIT = 0;
    private static final int WAKE = 1;

    private final MemorySegment timeout = Arena.ofAuto().allocate(JAVA_LONG, 2);

    void await(long address, int expected, long timeoutNs) {
        timeout.set(JAVA_LONG, 0, timeoutNs / 1_000_000_000);
        timeout.set(JAVA_LONG, 8, timeoutNs % 1_000_000_000);
        Libc.SYSCALL.call(SYSTEM_CALL, address, WAIT, expected, timeoutNs == FOREVER ? 0 : timeout.address(), 0);
    }

    static void wake(long address) {
        Libc.SYSCALL.call(SYSTEM_CALL, address, WAKE, Integer.MAX_VALUE);
    }
}
