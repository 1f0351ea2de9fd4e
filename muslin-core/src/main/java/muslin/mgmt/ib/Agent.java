package muslin.mgmt.ib;

import muslin.fabric.Node;
import muslin.wire.Mad;
import muslin.wire.MadPort;

/** Answers the Gets and Sets of one class, for one end port. */
abstract class Agent implements MadPort.Listener {
    static final int AT = Mad.DATA_AT;

    final Node node;
    private final MadPort mads;

    Agent(Node node, MadPort mads) {
        this.node = node;
        this.mads = mads;
    }

    abstract boolean serves(Mad request);

    /** Puts the attribute into the request's bytes and returns the status. */
    abstract int answer(Mad request);

    @Override
    public final boolean take(Mad mad) {
        if (!mad.isGetOrSet() || !serves(mad)) {
            return false;
        }
        boolean known = mad.get(Mad.BASE_VERSION) == 1 && mad.get(Mad.CLASS_VERSION) == 1;
        mads.send(mad.answered(known ? answer(mad) : Mad.BAD_VERSION));
        return true;
    }
}
