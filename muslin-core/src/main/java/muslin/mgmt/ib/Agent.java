package muslin.mgmt.ib;

import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import org.jspecify.annotations.Nullable;

/** Answers the Gets and Sets of one class, for one end port. */
abstract class Agent implements MadPort.Listener {
    static final int AT = Mad.DATA_AT;

    final Node node;
    private final MadPort mads;

    Agent(Node node, MadPort mads) {
        this.node = node;
        this.mads = mads;
    }

    static int status(boolean valid) {
        return valid ? Mad.OK : Mad.INVALID_VALUE;
    }

    static boolean isSet(Mad request) {
        return request.get(Mad.METHOD) == Mad.SET;
    }

    /** Null if there is no such port. On an adapter, 0 stands for the port that was asked. */
    final @Nullable Port port(int number, int asked) {
        if (number == 0) {
            return node instanceof Switch relay ? relay.ownPort() : node.port(asked);
        }
        return node.hasPort(number) ? node.port(number) : null;
    }

    abstract boolean serves(Mad request);

    int classVersion() {
        return 1;
    }

    /** A request that lacks a key gets no answer. */
    boolean admits(Mad request) {
        return true;
    }

    /** Puts the attribute into the request's bytes and returns the status. */
    abstract int answer(Mad request);

    @Override
    public final boolean take(Mad mad) {
        if (!mad.isGetOrSet() || !serves(mad)) {
            return false;
        }
        boolean known = mad.get(Mad.BASE_VERSION) == 1 && mad.get(Mad.CLASS_VERSION) == classVersion();
        if (admits(mad)) {
            mads.send(mad.answered(known ? answer(mad) : Mad.BAD_VERSION));
        }
        return true;
    }
}
