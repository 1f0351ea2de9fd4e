package muslin.transport;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The operand of an atomic as it lies in memory: eight bytes in the host's order. */
final class HostWord {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private HostWord() {}

    static long get(byte[] word) {
        return (long) LONG.get(word, 0);
    }

    static void set(byte[] word, long value) {
        LONG.set(word, 0, value);
    }
}
