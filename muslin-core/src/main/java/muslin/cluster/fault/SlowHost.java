package muslin.cluster.fault;

import muslin.cluster.Host;

/** Makes a host take longer over each packet, so that its receive header queues back up. */
record SlowHost(Fault fault, Host host) implements Fault.Effect {
    @Override
    public void begin() {
        fault.fired++;
        host.ports().forEach(port -> port.receivePath().slowBy(fault.plan.byPs));
    }

    @Override
    public void end() {
        host.ports().forEach(port -> port.receivePath().slowBy(-fault.plan.byPs));
    }
}
