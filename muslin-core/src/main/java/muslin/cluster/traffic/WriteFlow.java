package muslin.cluster.traffic;

import java.util.function.Consumer;
import muslin.cluster.Endpoint;
import muslin.engine.Engine;
import muslin.engine.Event;
import muslin.text.Nearest;
import muslin.transport.BlankMemory;
import muslin.transport.Operation;
import muslin.transport.SendRequest;
import muslin.transport.Status;
import muslin.transport.VerbsException;
import muslin.transport.WorkRequest;
import muslin.wire.Mtu;
import org.jspecify.annotations.Nullable;

/** RDMA writes from one host to another, on a pair of RC QPs that exists for as long as the flow runs. */
public final class WriteFlow extends Event {
    public enum State {
        WAITING,
        RUNNING,
        FINISHED,
        FAILED,
        STOPPED
    }

    public static final int MESSAGE_BYTES = 64 * 1024;

    private static final int WINDOW_BYTES = 16 * MESSAGE_BYTES;

    /** A flow with a rate limit sends about so much of its rate at a time, in whole packets. */
    private static final long BURST_PS = Engine.MICROSECOND;

    private static final double PS_PER_BYTE_AT_1_GBPS = 8000;

    private final Workload workload;
    private final FlowPlan plan;
    private State state = State.WAITING;
    private @Nullable Writer writer;
    private @Nullable Runnable onDelivery;
    private @Nullable Runnable onFinish;
    private @Nullable String failure;
    private long deliveredBytes;
    private long lookedAtBytes = -1;
    private long startedPs;
    private long endedPs;

    WriteFlow(Workload workload, FlowPlan plan) {
        this.workload = workload;
        this.plan = plan;
    }

    public FlowPlan plan() {
        return plan;
    }

    public State state() {
        return state;
    }

    /** The payload that the target has accepted so far. */
    public long deliveredBytes() {
        return deliveredBytes;
    }

    /** From the start of the workload to the flow's end, which for a finished one is its last completion. */
    public long endedPs() {
        return endedPs;
    }

    /** For how long it has run. */
    public long durationPs() {
        return (state == State.RUNNING ? workload.elapsedPs() : endedPs) - startedPs;
    }

    /** The action runs when the target has the last byte. It may trigger flows. */
    public void whenDelivered(Runnable action) {
        onDelivery = joined(onDelivery, action);
    }

    /** The action runs when the sender has its last completion. It may trigger flows. */
    public void whenFinished(Runnable action) {
        onFinish = joined(onFinish, action);
    }

    private static Runnable joined(@Nullable Runnable first, Runnable second) {
        return first == null
                ? second
                : () -> {
                    first.run();
                    second.run();
                };
    }

    /** Lets a waiting flow start, after its plan's delay. */
    public void trigger() {
        if (state == State.WAITING && !isScheduled() && !workload.isClosing()) {
            workload.engine.schedule(this, workload.engine.nowPs() + plan.startPs());
            workload.flowTriggered();
        }
    }

    boolean hasStalled() {
        boolean same = lookedAtBytes == deliveredBytes;
        lookedAtBytes = deliveredBytes;
        return same && state == State.RUNNING;
    }

    /** Posts nothing more, and stops once what it has posted is complete. */
    void drain() {
        if (writer == null) {
            stop();
        } else {
            writer.lastByte = writer.postedBytes;
            workload.engine.schedule(this, workload.engine.nowPs());
        }
    }

    /** Ends at once, as a program that is killed would. A flow that has not started goes on waiting, for ever. */
    public void stop() {
        if (state == State.RUNNING) {
            end(State.STOPPED);
        } else if (isScheduled()) {
            workload.engine.cancel(this);
            workload.flowEnded();
        }
    }

    @Override
    protected void fire() {
        if (writer == null) {
            open();
        } else if (failure != null) {
            end(State.FAILED);
        } else if (writer.isDone()) {
            end(writer.lastByte == plan.bytes() ? State.FINISHED : State.STOPPED);
        } else {
            writer.post();
        }
    }

    private void open() {
        state = State.RUNNING;
        startedPs = workload.elapsedPs();
        try {
            writer = new Writer();
            writer.post();
        } catch (VerbsException refusal) {
            failure = refusal.getMessage();
            end(State.FAILED);
        }
    }

    private void end(State last) {
        state = last;
        endedPs = workload.elapsedPs();
        if (writer != null) {
            writer.close();
            writer = null;
        }
        workload.engine.cancel(this);
        if (last == State.FINISHED && onFinish != null) {
            onFinish.run();
        }
        workload.flowEnded();
    }

    private void arrive(int bytes) {
        deliveredBytes += bytes;
        workload.countDelivered(bytes);
        if (onDelivery != null && deliveredBytes == plan.bytes()) {
            onDelivery.run();
        }
    }

    public FlowResult result() {
        return new FlowResult(
                plan.source().name(),
                plan.target().name(),
                plan.sl(),
                plan.bytes() == FlowPlan.ENDLESS ? null : plan.bytes(),
                deliveredBytes,
                Nearest.label(state),
                state == State.WAITING ? null : Workload.micros(startedPs),
                state == State.FINISHED ? Workload.micros(endedPs) : null,
                Workload.gbps(deliveredBytes, durationPs()),
                failure);
    }

    /** What only a running flow needs. */
    private final class Writer {
        private final Endpoint sender;
        private final Endpoint receiver;
        private final Consumer<SendRequest> nextWrite = this::fill;
        private final int messageBytes;
        private long lastByte = plan.bytes();
        private long postedBytes;
        private long fetchedBytes;
        private long completedBytes;
        private long nextPostPs = workload.engine.nowPs();

        Writer() throws VerbsException {
            double burstBytes = Math.min(MESSAGE_BYTES, BURST_PS * plan.gbps() / PS_PER_BYTE_AT_1_GBPS);
            messageBytes = Math.max(1, (int) burstBytes / Mtu.MAX_BYTES) * Mtu.MAX_BYTES;
            var memory = new BlankMemory(WriteFlow.this::arrive);
            sender = new Endpoint(plan.source(), memory, MESSAGE_BYTES, this::complete);
            try {
                receiver = new Endpoint(plan.target(), memory, MESSAGE_BYTES, _ -> {});
            } catch (VerbsException refusal) {
                sender.close();
                throw refusal;
            }
            try {
                sender.connectTo(receiver, plan.sl(), workload.timeoutCode);
                receiver.connectTo(sender, plan.sl());
            } catch (VerbsException refusal) {
                close();
                throw refusal;
            }
        }

        boolean isDone() {
            return completedBytes == lastByte;
        }

        void post() {
            long nowPs = workload.engine.nowPs();
            while (postedBytes < lastByte && postedBytes - completedBytes < WINDOW_BYTES) {
                if (nextPostPs - nowPs > 0) {
                    workload.engine.scheduleBy(WriteFlow.this, nextPostPs);
                    return;
                }
                if (!sender.post(nextWrite)) {
                    return;
                }
                long bytes = Math.min(messageBytes, lastByte - postedBytes);
                postedBytes += bytes;
                nextPostPs = nowPs + Math.round(bytes * PS_PER_BYTE_AT_1_GBPS / plan.gbps());
            }
        }

        private void fill(SendRequest request) {
            long bytes = Math.min(messageBytes, lastByte - fetchedBytes);
            fetchedBytes += bytes;
            request.operation = Operation.WRITE;
            request.remoteAddress = 0;
            request.remoteKey = receiver.key();
            request.addEntry(0, bytes, sender.key());
        }

        private void complete(WorkRequest request) {
            if (request.status == Status.SUCCESS) {
                completedBytes += request.length;
            } else if (failure == null && state == State.RUNNING) {
                failure = sender.explain(request.status);
            }
            if (failure != null || isDone()) {
                workload.engine.schedule(WriteFlow.this, workload.engine.nowPs());
            } else if (state == State.RUNNING) {
                post();
            }
        }

        void close() {
            sender.close();
            receiver.close();
        }
    }
}
