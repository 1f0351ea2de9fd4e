package muslin.live;

import java.util.LinkedHashSet;
import java.util.Set;
import muslin.engine.Cause;
import muslin.engine.Journal;
import muslin.kernel.KernelException;

/** Keeps hosts' trees current for programs that read them without the shim. Its thread starts with the first host. */
final class SysfsKeeper {
    private static final long PERIOD_MS = 100;

    private final Set<LiveHost> hosts = new LinkedHashSet<>();

    /** Only the model's owner calls it. */
    void keep(LiveHost host, LiveFabric fabric) throws KernelException {
        host.refreshAll();
        if (hosts.add(host) && hosts.size() == 1) {
            Thread.ofPlatform().daemon().name("muslin-sysfs").start(() -> run(fabric));
        }
    }

    /** By the wall clock, since a busy model's time lags. */
    private void run(LiveFabric fabric) {
        try {
            while (true) {
                Thread.sleep(PERIOD_MS);
                fabric.call(cluster -> refresh(cluster.engine().journal()));
            }
        } catch (IllegalArgumentException | InterruptedException stopped) {
            // The fabric has stopped.
        }
    }

    private boolean refresh(Journal journal) {
        for (LiveHost host : hosts) {
            try {
                host.refreshAll();
            } catch (KernelException failure) {
                journal.add(Journal.Kind.ERROR, "sysfs", 0, Cause.of("%s", String.valueOf(failure.getMessage())));
            }
        }
        return true;
    }
}
