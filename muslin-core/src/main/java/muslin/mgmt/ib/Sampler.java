package muslin.mgmt.ib;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import muslin.bits.Field;
import muslin.engine.Counters;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.wire.Mad;
import muslin.wire.ib.PortSamples;
import org.jspecify.annotations.Nullable;

/** Counts a port's traffic over an interval that a performance manager names, in the ticks of PortXmitWait. */
final class Sampler {
    private static final int AT = Agent.AT;

    /** What the codes from 1 on select. */
    private static final List<PortCounter> SELECTABLE = List.of(
            PortCounter.XMIT_DATA,
            PortCounter.RCV_DATA,
            PortCounter.XMIT_PACKETS,
            PortCounter.RCV_PACKETS,
            PortCounter.XMIT_WAIT);

    /** In the order of their codes. */
    private enum Phase {
        DONE,
        WAITING,
        RUNNING
    }

    private final Timer timer;
    private final int[] selects = new int[PortSamples.COUNTERS];
    private final long[] counts = new long[PortSamples.COUNTERS];
    private @Nullable Port port;
    private Phase phase = Phase.DONE;
    private long startTicks;
    private long intervalTicks;
    private int tag;

    Sampler(Engine engine) {
        timer = new Timer(engine, this::advance);
    }

    /** A Set changes nothing while a sample is under way. */
    int control(byte[] bytes, Port selected, boolean set) {
        boolean valid = !set || phase != Phase.DONE || start(bytes, selected);
        Arrays.fill(bytes, AT, Mad.BYTES, (byte) 0);
        PortSamples.OPCODE.set(bytes, AT, PortSamples.EVERY_OPCODE);
        PortSamples.PORT_SELECT.set(bytes, AT, (port == null ? selected : port).number());
        PortSamples.COUNTER_WIDTH.set(bytes, AT, PortSamples.WIDTH_32_BITS);
        PortSamples.STATUS.set(bytes, AT, phase.ordinal());
        PortSamples.START.write(bytes, AT, startTicks);
        PortSamples.INTERVAL.write(bytes, AT, intervalTicks);
        PortSamples.TAG.set(bytes, AT, tag);
        for (int i = 0; i < selects.length; i++) {
            PortSamples.MASKS.get(i).set(bytes, AT, true);
            PortSamples.SELECTS.get(i).set(bytes, AT, selects[i]);
        }
        return Agent.status(valid);
    }

    private boolean start(byte[] bytes, Port selected) {
        if (PortSamples.SELECTS.stream().anyMatch(select -> select.get(bytes, AT) > SELECTABLE.size())) {
            return false;
        }
        Arrays.setAll(selects, i -> PortSamples.SELECTS.get(i).get(bytes, AT));
        Arrays.fill(counts, 0);
        port = selected;
        startTicks = PortSamples.START.read(bytes, AT);
        intervalTicks = PortSamples.INTERVAL.read(bytes, AT);
        tag = PortSamples.TAG.get(bytes, AT);
        phase = Phase.WAITING;
        timer.start(durationPs(startTicks));
        return true;
    }

    private long durationPs(long ticks) {
        return ticks * Objects.requireNonNull(port).rate().tickPs();
    }

    private void advance() {
        Counters<PortCounter> now = Objects.requireNonNull(port).counters();
        Arrays.setAll(
                counts, i -> selects[i] == 0 ? 0 : Math.max(0, now.get(SELECTABLE.get(selects[i] - 1)) - counts[i]));
        phase = phase == Phase.WAITING ? Phase.RUNNING : Phase.DONE;
        if (phase == Phase.RUNNING) {
            timer.start(durationPs(intervalTicks));
        }
    }

    int result(byte[] bytes) {
        Arrays.fill(bytes, AT, Mad.BYTES, (byte) 0);
        PortSamples.RESULT_TAG.set(bytes, AT, tag);
        PortSamples.RESULT_STATUS.set(bytes, AT, phase.ordinal());
        for (int i = 0; phase == Phase.DONE && i < counts.length; i++) {
            Field field = PortSamples.RESULTS.get(i);
            field.write(bytes, AT, field.saturate(counts[i]));
        }
        return Mad.OK;
    }
}
