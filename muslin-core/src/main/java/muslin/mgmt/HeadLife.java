package muslin.mgmt;

import muslin.engine.Engine;
import muslin.fabric.Port;
import muslin.wire.TimeoutCode;
import muslin.wire.ib.PortInfo;

/** A lane's HOQLife, as both dialects code it: 4.096 µs × 2^n, and without end above 19. */
public final class HeadLife {
    private static final int ENDLESS = 31;

    private HeadLife() {}

    public static int code(Port port, int vl) {
        long units = Math.max(1, port.headLifePs(vl) / TimeoutCode.durationPs(0));
        return Math.min(ENDLESS, Long.SIZE - 1 - Long.numberOfLeadingZeros(units));
    }

    /** A code that is only written back leaves the model's finer value alone. */
    public static void set(Port port, int vl, int code) {
        if (code != code(port, vl)) {
            port.setHeadLifePs(vl, code > PortInfo.LONGEST_HEAD_LIFE ? Engine.NEVER : TimeoutCode.durationPs(code));
        }
    }
}
