package muslin.cluster.fault;

import java.util.stream.Stream;
import muslin.cluster.Host;
import muslin.engine.Cause;
import muslin.text.Nearest;
import muslin.transport.QpState;
import muslin.transport.QueuePair;

/** Fails one QP of a host, or all of them, as an adapter's internal error would. */
final class QpError implements Fault.Effect {
    private final Fault fault;
    private final Host host;

    QpError(Fault fault, Host host) {
        this.fault = fault;
        this.host = host;
        int qpn = fault.plan.qpn;
        if (qpn != FaultPlan.UNSET && fault.plan.atPs == 0 && all().noneMatch(qp -> qp.number() == qpn)) {
            String nearest = Nearest.to(
                    "%#x".formatted(qpn),
                    all().map(qp -> "%#x".formatted(qp.number())).toList());
            throw new IllegalArgumentException("%s has no QP %#x%s"
                    .formatted(
                            host.name(), qpn, nearest.isEmpty() ? ", nor any other" : "; the nearest are " + nearest));
        }
    }

    private Stream<QueuePair> all() {
        return host.adapters().stream().flatMap(adapter -> adapter.transport().queuePairs().stream());
    }

    @Override
    public void begin() {
        int qpn = fault.plan.qpn;
        for (QueuePair qp : all().toList()) {
            if ((qpn == FaultPlan.UNSET || qpn == qp.number())
                    && qp.state() != QpState.RESET
                    && qp.state() != QpState.ERROR) {
                fault.fired++;
                qp.failFatally(Cause.of("%s broke it", fault.title()));
            }
        }
    }

    @Override
    public void end() {}
}
