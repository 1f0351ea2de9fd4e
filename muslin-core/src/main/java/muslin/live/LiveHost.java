package muslin.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import muslin.abi.Errno;
import muslin.kernel.HostKernel;
import muslin.kernel.KernelException;
import muslin.kernel.Sysfs;

/** A host that programs have used: its kernel, and the directory that stands in for its {@code /sys} and {@code /dev}. */
final class LiveHost {
    private static final int SETTING_BYTES = 4096;

    final HostKernel kernel;
    private final Path root;
    private final Map<String, Supplier<String>> files;
    private final Map<String, String> written = new HashMap<>();
    private final Map<String, Consumer<String>> settings;
    private final SysfsWrites writes;
    private boolean built;

    LiveHost(HostKernel kernel, Path root, SysfsWrites writes) {
        this.writes = writes;
        this.kernel = kernel;
        this.root = root;
        Sysfs sysfs = kernel.sysfs(new UUID(new Random().nextLong(), System.nanoTime()));
        files = sysfs.files;
        settings = sysfs.settings;
    }

    Path sys() {
        return root.resolve("sys");
    }

    void refreshAll() throws KernelException {
        for (String path : files.keySet()) {
            refresh(path);
        }
    }

    /** A program is about to use the path. */
    void refresh(String path) throws KernelException {
        try {
            if (!built) {
                build();
                built = true;
            }
            String normal = Path.of(path).normalize().toString();
            if (settings.containsKey(normal)) {
                writes.watch(requireNonNull(root.resolve(normal.substring(1)).getParent()), () -> takeSetting(normal));
                takeSetting(normal);
            }
            Supplier<String> content = files.get(normal);
            String now = content == null ? null : content.get();
            if (now != null && !now.equals(written.get(normal))) {
                written.remove(normal);
                replace(root.resolve(normal.substring(1)), now);
                written.put(normal, now);
            }
        } catch (IOException | IllegalArgumentException failure) {
            kernel.noteSysfsFailure(failure.toString());
            throw new KernelException(Errno.EIO, "cannot write " + root + ": " + failure);
        }
    }

    /** By renaming, since another program may be reading the file. On a full disk, no file is better than a stale one. */
    private void replace(Path file, String content) throws IOException {
        try {
            Files.move(Files.writeString(root.resolve("fresh"), content), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException full) {
            Files.deleteIfExists(file);
            throw full;
        }
    }

    private void takeSetting(String path) {
        try (InputStream file = Files.newInputStream(root.resolve(path.substring(1)))) {
            String text = new String(file.readNBytes(SETTING_BYTES), UTF_8);
            if (!text.equals(written.put(path, text))) {
                requireNonNull(settings.get(path)).accept(text);
            }
        } catch (IOException removed) {
            written.remove(path);
        }
    }

    private void build() throws IOException {
        var directories = new HashSet<Path>();
        for (Map.Entry<String, Supplier<String>> file : files.entrySet()) {
            Path path = root.resolve(file.getKey().substring(1));
            if (directories.add(path.getParent())) {
                Files.createDirectories(path.getParent());
            }
            String content = file.getValue().get();
            Files.writeString(path, content);
            written.put(file.getKey(), content);
        }
        // Opening one of these is a call to the fabric. To stat, it must look like a character device.
        Path devices = Files.createDirectories(root.resolve("dev/infiniband"));
        for (String device : kernel.devices()) {
            Files.deleteIfExists(devices.resolve(device));
            Files.createSymbolicLink(devices.resolve(device), Path.of("/dev/null"));
        }
    }
}
