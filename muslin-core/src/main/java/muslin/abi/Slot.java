package muslin.abi;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A member of a C structure. In a static final it costs one load. */
public record Slot(int offset, int bytes) {
    private static final ByteOrder HOST = ByteOrder.nativeOrder();
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, HOST);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, HOST);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, HOST);

    /** Unsigned, if it is narrower than a long. */
    public long get(byte[] data, int at) {
        return switch (bytes) {
            case 1 -> Byte.toUnsignedLong(data[at + offset]);
            case 2 -> Short.toUnsignedLong((short) SHORT.get(data, at + offset));
            case 4 -> Integer.toUnsignedLong((int) INT.get(data, at + offset));
            default -> (long) LONG.get(data, at + offset);
        };
    }

    public int getInt(byte[] data, int at) {
        return (int) get(data, at);
    }

    public void set(byte[] data, int at, long value) {
        switch (bytes) {
            case 1 -> data[at + offset] = (byte) value;
            case 2 -> SHORT.set(data, at + offset, (short) value);
            case 4 -> INT.set(data, at + offset, (int) value);
            default -> LONG.set(data, at + offset, value);
        }
    }

    /** Converts between host order and the network order of a member of this size. */
    public long swapped(long value) {
        return HOST == ByteOrder.BIG_ENDIAN ? value : Long.reverseBytes(value) >>> (64 - 8 * bytes);
    }
}
