package muslin.cluster.simulation;

import java.util.List;
import muslin.cluster.Cluster;
import muslin.cluster.fault.Faults;
import muslin.cluster.traffic.FlowPlan;
import muslin.cluster.traffic.Workload;
import muslin.cluster.traffic.WriteFlow;
import muslin.engine.Engine;
import muslin.fabric.CreditCycle;
import org.jspecify.annotations.Nullable;

/** One run of a workload in virtual time. It goes in short steps, so that its caller can do other things between. */
public final class Simulation {
    /** Why a run has ended. */
    public enum Outcome {
        FINISHED,
        TIME_LIMIT,
        /** All flows have ended, and some of them failed. */
        FLOWS_FAILED,
        /** Some flows wait for triggers that nothing is left to signal. */
        NEVER_TRIGGERED,
        DEADLOCK
    }

    /** Each lane of the cycle waits for buffers that packets for the next one fill, and the last for the first. */
    public record Deadlock(double seenAtUs, List<CreditCycle.Step> cycle) {}

    /** Leaves room for the next check and the next sample within the 106 days that picoseconds can count. */
    public static final long LONGEST_PS = 90 * 86_400 * Engine.SECOND;

    private static final int STEP_EVENTS = 4096;
    private static final long FIRST_CHECK_PS = 50 * Engine.MICROSECOND;

    /** Checks get rarer as the run goes on: each comes after this part of the time so far. */
    private static final int CHECK_SPACING = 8;

    private final Cluster cluster;
    private final Faults faults;
    private final Workload workload;
    private final long startPs;
    private final long limitPs;
    private final double plannedBytes;
    private @Nullable Timeline timeline;
    private @Nullable Deadlock deadlock;
    private boolean deadlocked;
    private long nextCheckPs = FIRST_CHECK_PS;
    private long checkedBytes = -1;
    private long overPs;

    /** No time must have passed since the workload was made. The limit may be {@link Engine#NEVER}. */
    public Simulation(Cluster cluster, Faults faults, Workload workload, long limitPs) {
        this.cluster = cluster;
        this.faults = faults;
        this.workload = workload;
        this.limitPs = Math.min(limitPs, LONGEST_PS);
        startPs = cluster.engine().nowPs();
        double bytes = 0;
        for (WriteFlow flow : workload.flows()) {
            FlowPlan plan = flow.plan();
            if (plan.bytes() == FlowPlan.ENDLESS && limitPs == Engine.NEVER) {
                throw new IllegalArgumentException("the flow from "
                        + plan.source().name() + " to " + plan.target().name()
                        + " has no size, and would never end: give it one, or set a time-limit");
            }
            bytes += (double) plan.bytes();
        }
        plannedBytes = bytes;
        workload.whenOver(() -> overPs = workload.elapsedPs());
    }

    public Cluster cluster() {
        return cluster;
    }

    /** Makes the run keep figures over time, which changes nothing in it. */
    public Timeline keepTimeline() {
        timeline = new Timeline(cluster, workload);
        return timeline;
    }

    /** From 0 to 1. */
    public double progress() {
        return Math.max(workload.deliveredBytes() / plannedBytes, (double) workload.elapsedPs() / limitPs);
    }

    /** False once the run has ended. */
    public boolean step() {
        if (workload.isOver() || deadlocked || workload.elapsedPs() == limitPs) {
            return false;
        }
        long untilPs = Math.min(Math.min(limitPs, nextCheckPs), timeline == null ? limitPs : timeline.nextSamplePs());
        if (cluster.engine().runUntil(startPs + untilPs, STEP_EVENTS) && !workload.isOver()) {
            if (timeline != null && untilPs == timeline.nextSamplePs()) {
                timeline.sample();
            }
            if (untilPs == nextCheckPs) {
                nextCheckPs += Math.max(FIRST_CHECK_PS, nextCheckPs / CHECK_SPACING);
                checkForDeadlock();
            }
        }
        return true;
    }

    /** Flows that the deadlock spares go on, and so does a deadlock that a head-of-queue lifetime will break. */
    private void checkForDeadlock() {
        boolean standsStill = checkedBytes == workload.deliveredBytes();
        checkedBytes = workload.deliveredBytes();
        CreditCycle found = workload.hasStalledFlow() ? CreditCycle.find(cluster.switches()) : null;
        if (found != null) {
            if (deadlock == null) {
                deadlock = new Deadlock(Workload.micros(workload.elapsedPs()), found.steps());
            }
            deadlocked = standsStill && found.isPermanent();
        }
    }

    /** Ends the run. */
    public Results finish() {
        Outcome outcome = outcome();
        long durationPs = workload.isOver() ? overPs : workload.elapsedPs();
        if (timeline != null) {
            timeline.end(durationPs);
        }
        workload.stop();
        return Results.of(cluster, workload, outcome, durationPs, faults.list(), deadlock);
    }

    private Outcome outcome() {
        if (!workload.isOver()) {
            return deadlocked ? Outcome.DEADLOCK : Outcome.TIME_LIMIT;
        }
        Outcome outcome = Outcome.FINISHED;
        for (WriteFlow flow : workload.flows()) {
            if (flow.state() == WriteFlow.State.FAILED) {
                return Outcome.FLOWS_FAILED;
            } else if (flow.state() == WriteFlow.State.WAITING) {
                outcome = Outcome.NEVER_TRIGGERED;
            }
        }
        return outcome;
    }
}
