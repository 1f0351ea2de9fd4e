package muslin.cluster.fault;

import java.util.function.Function;
import muslin.engine.Engine;
import muslin.engine.Timer;

/** A plan at work: it waits, acts for a time, and ends. */
final class Fault {
    /** What a kind of fault does to the cluster. */
    interface Effect {
        void begin();

        void end();
    }

    enum State {
        WAITING,
        ACTIVE,
        ENDED
    }

    final int id;
    final FaultPlan plan;
    State state = State.WAITING;
    long fired;

    private final Effect effect;
    private final Timer timer;

    Fault(Engine engine, int id, FaultPlan plan, Function<Fault, Effect> effects) {
        this.id = id;
        this.plan = plan;
        timer = new Timer(engine, this::step);
        effect = effects.apply(this);
    }

    void start() {
        if (plan.atPs == 0) {
            step();
        } else {
            timer.start(plan.atPs);
        }
    }

    private void step() {
        if (state == State.ACTIVE) {
            end();
            return;
        }
        state = State.ACTIVE;
        effect.begin();
        if (plan.kind == FaultKind.QP_ERROR) {
            end();
        } else if (plan.forPs != FaultPlan.UNSET) {
            timer.start(plan.forPs);
        }
    }

    void end() {
        boolean wasActive = state == State.ACTIVE;
        state = State.ENDED;
        timer.cancel();
        if (wasActive) {
            effect.end();
        }
    }

    /** As explanations name it. */
    String title() {
        return "fault " + id + " (" + plan + ")";
    }
}
