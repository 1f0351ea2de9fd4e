package muslin.wire;

import muslin.engine.Engine;

/** The five-bit time-outs of QPs, connection management and PortInfo: 4.096 µs × 2^code. */
public final class TimeoutCode {
    private static final long UNIT_PS = 4096 * Engine.NANOSECOND;

    private TimeoutCode() {}

    public static long durationPs(int code) {
        return UNIT_PS << code;
    }
}
