package muslin.cm;

import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.wire.Mad;
import muslin.wire.MadPort;

/** Sends a MAD at once, and again after each time-out until it is stopped or runs out of retries. */
public final class Retransmitter {
    private final MadPort mads;
    private final Mad mad;
    private final Timer timer;
    private final Runnable onGivingUp;
    private long timeoutPs;
    private long retries;

    public Retransmitter(Engine engine, MadPort mads, Mad mad, long timeoutPs, long retries, Runnable onGivingUp) {
        this.mads = mads;
        this.mad = mad;
        this.timeoutPs = timeoutPs;
        this.retries = retries;
        this.onGivingUp = onGivingUp;
        timer = new Timer(engine, this::expire);
    }

    public void start() {
        timer.start(timeoutPs);
        mads.send(mad.with(mad.bytes().clone()));
    }

    /** The peer has the MAD, and has asked for this much time. */
    void extend(long longerPs) {
        timeoutPs = longerPs;
        timer.start(timeoutPs);
    }

    public void stop() {
        timer.cancel();
    }

    private void expire() {
        if (retries-- > 0) {
            start();
        } else {
            onGivingUp.run();
        }
    }
}
