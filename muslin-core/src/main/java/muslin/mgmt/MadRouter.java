package muslin.mgmt;

import java.util.ArrayList;
import java.util.List;
import muslin.engine.Cause;
import muslin.engine.Journal;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Route;
import muslin.wire.ib.DirectedRoute;

/** The MAD layer of one end port: follows directed routes, and offers what has arrived to its listeners in turn. */
public final class MadRouter implements MadPort {
    private final Journal journal;
    private final Node node;
    private final EndPort port;
    private final boolean inSwitch;
    private final List<Listener> listeners = new ArrayList<>(2);

    private MadRouter(Journal journal, Node node, EndPort port) {
        this.journal = journal;
        this.node = node;
        this.port = port;
        inSwitch = port.address().port() == 0;
    }

    public static MadRouter attach(Journal journal, Node node, EndPort port) {
        var router = new MadRouter(journal, node, port);
        port.listen(router::arrive);
        return router;
    }

    @Override
    public void listen(Listener listener) {
        listeners.add(listener);
    }

    @Override
    public void send(Mad mad) {
        if (mad.get(Mad.CLASS) == Mad.CLASS_DIRECTED && startsDirected(mad)) {
            step(mad, true);
        } else {
            port.send(mad);
        }
    }

    /** A route may begin and end with a part that goes by LID. */
    private static boolean startsDirected(Mad mad) {
        return mad.get(isReturning(mad) ? DirectedRoute.DLID : DirectedRoute.SLID) == Lrh.PERMISSIVE_LID;
    }

    private static boolean isReturning(Mad mad) {
        return mad.get(Mad.RETURNING) != 0;
    }

    private boolean arrive(Mad mad) {
        int pointer = mad.get(Mad.HOP_POINTER);
        int end = isReturning(mad) ? 0 : mad.get(Mad.HOP_COUNT) + 1;
        return (mad.get(Mad.CLASS) != Mad.CLASS_DIRECTED || pointer == end) ? deliver(mad) : step(mad, false);
    }

    /** Moves a directed-route MAD one hop on. False if it has arrived and nobody wants it. */
    private boolean step(Mad mad, boolean fromHere) {
        byte[] bytes = mad.bytes();
        boolean returning = isReturning(mad);
        int hops = mad.get(Mad.HOP_COUNT);
        int pointer = mad.get(Mad.HOP_POINTER);
        int next = returning ? pointer - 1 : pointer + 1;
        if (hops > DirectedRoute.MAX_HOPS || next < 0 || Math.max(pointer, next) > hops + 1) {
            return refuse(Cause.of("a directed route of %d hops has its pointer at %d", hops, pointer));
        }
        if (!returning && pointer > 0) {
            bytes[DirectedRoute.RETURN_PATH_AT + pointer] = (byte) mad.route().port();
        }
        Mad.HOP_POINTER.set(bytes, 0, next);
        if (next >= 1 && next <= hops) {
            int pathAt = returning ? DirectedRoute.RETURN_PATH_AT : DirectedRoute.INITIAL_PATH_AT;
            int out = Byte.toUnsignedInt(bytes[pathAt + next]);
            boolean starts = fromHere || pointer == (returning ? hops + 1 : 0);
            if (!inSwitch && !(starts && out == port.address().port())) {
                return refuse(Cause.of("a directed route leads on by port %d, but an adapter forwards nothing", out));
            }
            port.send(mad.via(Route.local(out, Lrh.PERMISSIVE_LID, 0)));
            return true;
        }
        int lid = mad.get(returning ? DirectedRoute.SLID : DirectedRoute.DLID);
        if (lid == Lrh.PERMISSIVE_LID || port.address().owns(lid)) {
            return deliver(mad);
        }
        if (!inSwitch && !fromHere) {
            return refuse(Cause.of("a directed route leads on to LID %d, but an adapter forwards nothing", lid));
        }
        port.send(mad.via(Route.local(port.address().port(), lid, 0)));
        return true;
    }

    /** Routine, since discovery tries routes without knowing what is there. */
    private boolean refuse(Cause cause) {
        journal.add(
                Journal.Kind.ROUTINE_DROP, node.name() + ":" + port.address().port(), 0, cause);
        return true;
    }

    private boolean deliver(Mad mad) {
        for (Listener listener : listeners) {
            if (listener.take(mad)) {
                return true;
            }
        }
        if (mad.isGetOrSet()) {
            send(mad.answered(Mad.UNSUPPORTED_ATTRIBUTE));
        }
        return mad.isGetOrSet();
    }
}
