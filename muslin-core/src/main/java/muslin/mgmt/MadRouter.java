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
import muslin.wire.Packet;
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
        port.steerBy(MadRouter::portOnward);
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
        } else if (mad.isOmniPath() && !mad.isSubnetManagement() && mad.route().dlid() == Lrh.PERMISSIVE_LID) {
            // This is how a port that may have no LID yet is asked for its own counters.
            deliver(mad);
        } else {
            port.send(mad);
        }
    }

    /** A route may begin and end with a part that goes by LID. */
    private static boolean startsDirected(Mad mad) {
        return DirectedRoute.Form.of(mad.bytes()).lid(mad.bytes(), !isReturning(mad)) == Lrh.PERMISSIVE_LID;
    }

    private static boolean isReturning(Mad mad) {
        return mad.get(Mad.RETURNING) != 0;
    }

    private boolean arrive(Mad mad) {
        int pointer = mad.get(Mad.HOP_POINTER);
        int end = isReturning(mad) ? 0 : mad.get(Mad.HOP_COUNT) + 1;
        return (mad.get(Mad.CLASS) != Mad.CLASS_DIRECTED || pointer == end) ? deliver(mad) : step(mad, false);
    }

    private static int portOnward(Packet packet, int arrivalPort) {
        boolean directed = packet.dlid() == Lrh.PERMISSIVE_LID
                && packet.vl() == Lrh.MANAGEMENT_VL
                && packet.payloadBytes() >= DirectedRoute.omniPathDataAt(Mad.CLASS_DIRECTED)
                && packet.source() == null
                && Mad.CLASS.get(packet.heldPayload(), 0) == Mad.CLASS_DIRECTED;
        return directed && canStep(packet.heldPayload()) && leadsOn(packet.heldPayload())
                ? advance(packet.heldPayload(), arrivalPort)
                : -1;
    }

    private static int nextPointer(byte[] smp) {
        return Mad.HOP_POINTER.get(smp, 0) + (Mad.RETURNING.isSet(smp, 0) ? -1 : 1);
    }

    private static boolean canStep(byte[] smp) {
        int hops = Mad.HOP_COUNT.get(smp, 0);
        int next = nextPointer(smp);
        return hops <= DirectedRoute.MAX_HOPS && next >= 0 && Math.max(Mad.HOP_POINTER.get(smp, 0), next) <= hops + 1;
    }

    /** Whether the directed part has another link to cross. */
    private static boolean leadsOn(byte[] smp) {
        int next = nextPointer(smp);
        return next >= 1 && next <= Mad.HOP_COUNT.get(smp, 0);
    }

    /** Moves the pointer, and notes the way back. Returns the port to leave by, or -1 where the directed part ends. */
    private static int advance(byte[] smp, int arrivalPort) {
        boolean returning = Mad.RETURNING.isSet(smp, 0);
        int pointer = Mad.HOP_POINTER.get(smp, 0);
        int next = nextPointer(smp);
        DirectedRoute.Form form = DirectedRoute.Form.of(smp);
        int pathAt = returning ? form.returnPathAt() : form.initialPathAt();
        int out = leadsOn(smp) ? Byte.toUnsignedInt(smp[pathAt + next]) : -1;
        if (!returning && pointer > 0) {
            smp[form.returnPathAt() + pointer] = (byte) arrivalPort;
        }
        Mad.HOP_POINTER.set(smp, 0, next);
        return out;
    }

    /** Moves a directed-route MAD one hop on. False if it has arrived and nobody wants it. */
    private boolean step(Mad mad, boolean fromHere) {
        boolean returning = isReturning(mad);
        int hops = mad.get(Mad.HOP_COUNT);
        int pointer = mad.get(Mad.HOP_POINTER);
        if (!canStep(mad.bytes())) {
            return refuse(Cause.of("a directed route of %d hops has its pointer at %d", hops, pointer));
        }
        int out = advance(mad.bytes(), mad.route().port());
        if (out >= 0) {
            boolean starts = fromHere || pointer == (returning ? hops + 1 : 0);
            if (!inSwitch && !(starts && out == port.address().port())) {
                return refuse(Cause.of("a directed route leads on by port %d, but an adapter forwards nothing", out));
            }
            port.send(mad.via(Route.local(out, Lrh.PERMISSIVE_LID, 0)));
            return true;
        }
        int lid = DirectedRoute.Form.of(mad.bytes()).lid(mad.bytes(), returning);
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
