package muslin.kernel;

import java.util.BitSet;
import java.util.Set;
import muslin.adapter.Adapter;
import muslin.adapter.AdapterPort;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.transport.AsyncEvent;
import muslin.wire.PortAddress;

/** Tells the programs that have an adapter open when a port stops or starts being Active, or its address changes. */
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
        var events = new PortEvents(adapter, contexts);
        adapter.watch(events::notice);
        for (AdapterPort port : adapter.endPorts()) {
            port.address()
                    .watch(change ->
                            events.raise(eventFor(change), port.address().port()));
        }
    }

    private static AsyncEvent eventFor(PortAddress.Change change) {
        return switch (change) {
            case LID -> AsyncEvent.LID_CHANGE;
            case MANAGER -> AsyncEvent.SM_CHANGE;
            case PKEYS -> AsyncEvent.PKEY_CHANGE;
            case GIDS -> AsyncEvent.GID_CHANGE;
            case REREGISTRATION -> AsyncEvent.CLIENT_REREGISTER;
        };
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
