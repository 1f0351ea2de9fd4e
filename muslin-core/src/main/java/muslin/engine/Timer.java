package muslin.engine;

/** A timeout that is cheap to restart on every packet: pushing the deadline back does not touch the queue. */
public final class Timer extends Event {
    private final Engine engine;
    private final Runnable onExpiry;
    private boolean running;
    private long deadlinePs;

    public Timer(Engine engine, Runnable onExpiry) {
        this.engine = engine;
        this.onExpiry = onExpiry;
    }

    public void start(long delayPs) {
        running = true;
        deadlinePs = engine.nowPs() + delayPs;
        engine.scheduleBy(this, deadlinePs);
    }

    public void stop() {
        running = false;
    }

    /** Stops, and leaves the queue too, so that the timer's owner can be collected. */
    public void cancel() {
        stop();
        engine.cancel(this);
    }

    public boolean isRunning() {
        return running;
    }

    @Override
    protected void fire() {
        if (!running) {
            return;
        }
        if (deadlinePs - engine.nowPs() > 0) {
            engine.schedule(this, deadlinePs);
        } else {
            running = false;
            onExpiry.run();
        }
    }
}
