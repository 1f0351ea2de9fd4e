package muslin.kernel;

import java.util.BitSet;
import java.util.Set;
import muslin.adapter.Adapter;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.transport.AsyncEvent;

/** Tells the programs that have an adapter open when one of its ports stops or starts being Active. */
final class PortEvents {
    private final Adapter adapter;
    private final Set<VerbsContext> contexts;
    private final BitSet active = new BitSet();

    private PortEvents(Adapter adapter, Set<VerbsContext> contexts) {
        this.adapter = adapter;
        this.contexts = contexts;
        adapter.ports().forEach(port -> active.set(port.number(), port.state() == PortState.ACTIVE));
    }

    /** The set holds the host's contexts, now and later. */
    static void watch(Adapter adapter, Set<VerbsContext> contexts) {
        adapter.watch(new PortEvents(adapter, contexts)::notice);
    }

    private void notice(Port port) {
        boolean isActive = port.state() == PortState.ACTIVE;
        if (isActive != active.get(port.number())) {
            active.set(port.number(), isActive);
            raise(isActive ? AsyncEvent.PORT_ACTIVE : AsyncEvent.PORT_ERR, port.number());
        }
    }

    private void raise(AsyncEvent event, int port) {
        for (VerbsContext context : contexts) {
            if (context.adapter.equals(adapter)) {
                context.raise(event, port, null);
            }
        }
    }
}
