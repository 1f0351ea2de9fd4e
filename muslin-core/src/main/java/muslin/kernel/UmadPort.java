package muslin.kernel;

import java.util.LinkedHashMap;
import java.util.Map;
import muslin.abi.Errno;
import muslin.engine.Engine;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.PortAddress;

/** Routes the MADs that arrive at a port to the agents that programs have registered there. */
final class UmadPort implements MadPort.Listener {
    final Engine engine;
    final MadPort mads;
    final int number;
    final int longestMad;

    /** Counts through all ports of the host. */
    final int minor;

    private final Map<Integer, UmadAgent> agentsByTag = new LinkedHashMap<>();
    private int lastTag;

    UmadPort(Engine engine, MadPort mads, PortAddress address, int minor) {
        this.minor = minor;
        this.engine = engine;
        this.mads = mads;
        number = address.port();
        longestMad = address.longestMad();
        mads.listen(this);
    }

    /** Returns the tag that the agent's requests carry in the upper half of their transaction id. */
    int register(UmadAgent agent) throws KernelException {
        for (UmadAgent other : agentsByTag.values()) {
            KernelException.require(
                    !other.claim.overlaps(agent.claim), Errno.EINVAL, "another agent has claimed the method");
        }
        agentsByTag.put(++lastTag, agent);
        return lastTag;
    }

    void unregister(int tag) {
        agentsByTag.remove(tag);
    }

    @Override
    public boolean take(Mad mad) {
        if (mad.isResponse()) {
            UmadAgent asker = agentsByTag.get((int) (Mad.TRANSACTION.get(mad.bytes(), 0) >>> 32));
            return asker != null && asker.messenger.take(mad);
        }
        for (UmadAgent agent : agentsByTag.values()) {
            if (agent.claim.covers(mad)) {
                return agent.messenger.take(mad);
            }
        }
        return false;
    }
}
