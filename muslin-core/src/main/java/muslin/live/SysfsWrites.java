package muslin.live;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Notices that a program has written to a setting. Those are plain files, which a shell writes behind the shim's back. */
final class SysfsWrites {
    private final Executor owner;
    private final Map<Path, Runnable> listeners = new ConcurrentHashMap<>();
    private @Nullable WatchService service;

    SysfsWrites(Executor owner) {
        this.owner = owner;
    }

    /** The model's owner runs the listener whenever a file in the directory has changed. */
    void watch(Path directory, Runnable listener) throws IOException {
        if (service == null) {
            WatchService started = directory.getFileSystem().newWatchService();
            service = started;
            Thread.ofPlatform().daemon().name("muslin-sysfs-writes").start(() -> pass(started));
        }
        if (listeners.putIfAbsent(directory, listener) == null) {
            directory.register(service, StandardWatchEventKinds.ENTRY_MODIFY);
        }
    }

    private void pass(WatchService events) {
        try {
            while (true) {
                WatchKey key = events.take();
                key.pollEvents();
                key.reset();
                owner.execute(requireNonNull(listeners.get(key.watchable())));
            }
        } catch (ClosedWatchServiceException | InterruptedException stopped) {
            // The fabric has ended.
        }
    }

    void close() throws IOException {
        if (service != null) {
            service.close();
        }
    }
}
