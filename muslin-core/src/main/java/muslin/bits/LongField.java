package muslin.bits;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A big-endian 64-bit field that starts on a byte. */
public record LongField(String name, int bit) implements Member {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    public long get(byte[] bytes, int at) {
        return (long) LONG.get(bytes, at + bit / 8);
    }

    public void set(byte[] bytes, int at, long value) {
        LONG.set(bytes, at + bit / 8, value);
    }

    @Override
    public int width() {
        return 64;
    }

    @Override
    public long read(byte[] bytes, int at) {
        return get(bytes, at);
    }

    @Override
    public void write(byte[] bytes, int at, long value) {
        set(bytes, at, value);
    }
}
