package muslin.transport;

import muslin.engine.Cause;

/** Takes completions, and tells its owner of the next one when asked to. */
public final class CompletionQueue extends Shared {
    /** The owner's side. */
    public interface Sink {
        /** Copies the completion; false if there is no room. */
        boolean add(WorkRequest completed);

        /** The completion that the owner asked to hear of has been added. */
        default void notifyOwner() {}

        default void overrun() {}
    }

    private enum Armed {
        NO,
        FOR_SOLICITED,
        FOR_ANY
    }

    private static final Cause OVERRUN = Cause.of("its CQ has overrun");

    private final Sink sink;
    private Armed armed = Armed.NO;
    private boolean overrun;

    public CompletionQueue(Sink sink) {
        this.sink = sink;
    }

    public void arm(boolean solicitedOnly) {
        armed = solicitedOnly && armed != Armed.FOR_ANY ? Armed.FOR_SOLICITED : Armed.FOR_ANY;
    }

    public boolean isArmed() {
        return armed != Armed.NO;
    }

    public boolean hasOverrun() {
        return overrun;
    }

    /** Moves the ring's oldest request to this queue. */
    void complete(WorkRequest request, RequestRing<?> ring) {
        ring.releaseToComplete();
        if (!add(request)) {
            request.qp.failSoon(OVERRUN);
        }
    }

    /** False if the completion is lost. After one overrun the queue takes nothing more. */
    private boolean add(WorkRequest completed) {
        if (overrun) {
            return false;
        }
        if (!sink.add(completed)) {
            overrun = true;
            sink.overrun();
            return false;
        }
        boolean urgent =
                completed.status != Status.SUCCESS || (completed.solicited && completed instanceof ReceiveRequest);
        if (armed == Armed.FOR_ANY || (armed == Armed.FOR_SOLICITED && urgent)) {
            armed = Armed.NO;
            sink.notifyOwner();
        }
        return true;
    }
}
