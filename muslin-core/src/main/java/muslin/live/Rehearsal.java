package muslin.live;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import muslin.cluster.Cluster;
import muslin.cluster.ClusterOptions;
import muslin.cluster.FabricKind;
import muslin.cluster.TopologySpec;
import muslin.cluster.WriteStream;
import muslin.engine.Engine;
import muslin.transport.VerbsException;

/**
 * Has the JIT compile the packet path before a program's traffic needs it. Programs take a while between opening a
 * device and sending, and a throwaway cluster moves data meanwhile.
 */
final class Rehearsal extends Thread {
    private static final long BYTES = 2L << 30;

    private static final Set<FabricKind> REHEARSED = ConcurrentHashMap.newKeySet();

    private final FabricKind kind;

    /** The compiled code serves every later fabric of the process, and a suite of tests starts many. */
    static void startOnce(FabricKind kind) {
        if (REHEARSED.add(kind)) {
            new Rehearsal(kind).start();
        }
    }

    private Rehearsal(FabricKind kind) {
        super("muslin-rehearsal");
        this.kind = kind;
        setDaemon(true);
    }

    @Override
    public void run() {
        var engine = new Engine();
        var cluster = new Cluster(
                engine, ClusterOptions.of(TopologySpec.parse("star:2")).withKind(kind), LiveFabric.COPY_HOLD_PS);
        try {
            new WriteStream(engine, cluster.hosts().get(0), cluster.hosts().get(1), BYTES, _ -> {}).start();
        } catch (VerbsException impossible) {
            throw new IllegalStateException(impossible);
        }
        while (engine.untilNextEventPs() != Engine.NEVER) {
            engine.runUntil(engine.nowPs() + Engine.MILLISECOND, 128);
        }
    }
}
