package muslin.live;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import muslin.abi.Errno;
import muslin.kernel.KernelException;
import muslin.kernel.Machine;
import muslin.kernel.OpenFile;
import muslin.kernel.Quota;
import muslin.kernel.Wreck;
import org.jspecify.annotations.Nullable;

/** The files that programs hold, by the ids under which a forked child or a copied descriptor claims them. */
final class OpenFiles {
    /** A file and the number of descriptors that stand for it. */
    static final class Held {
        final int id;
        final OpenFile file;
        private final int pid;
        private int holders = 1;

        private Held(int id, OpenFile file, int pid) {
            this.pid = pid;
            this.id = id;
            this.file = file;
        }
    }

    private static final int RLIMIT_NOFILE = 7;

    /** For the JVM, commands, captures and the web page. */
    private static final int OWN_DESCRIPTORS = 512;

    /** Each open adapter takes 16 GiB of this process's 128 TiB of addresses. */
    private static final int ADAPTER_FILES = 7168;

    /** This process's. A file takes one, and an attached process several. */
    final Quota descriptors;

    /** Those behind shared pages are kept apart, since a program can do without them. */
    final Quota pageDescriptors;

    private final Quota adapterFiles = quota("the fabric's open adapters", ADAPTER_FILES);
    private final Map<Integer, Held> byId = new LinkedHashMap<>();

    /** Noise in a mailbox must not hit upon the id of another program's file. */
    private final SplittableRandom ids = new SplittableRandom();

    OpenFiles() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment limits = arena.allocate(ValueLayout.JAVA_LONG, 2);
            Libc.GETRLIMIT.call(RLIMIT_NOFILE, limits.address());
            int limit = (int) limits.get(ValueLayout.JAVA_LONG, 0);
            int spare = limit - Math.min(OWN_DESCRIPTORS, limit / 8);
            descriptors = quota("the fabric's descriptors", spare - spare / 8);
            pageDescriptors = quota("shared pages", spare / 8);
        }
    }

    private static Quota quota(String things, int capacity) {
        return new Quota(things, Errno.ENFILE, capacity / 4 * 3, capacity);
    }

    /** Closes the file if the process has had its share. */
    Held add(OpenFile file, int pid) throws KernelException {
        try {
            charge(file, pid);
        } catch (KernelException refusal) {
            file.close();
            throw refusal;
        }
        int id;
        do {
            id = ids.nextInt(1 << 16, Integer.MAX_VALUE);
        } while (byId.containsKey(id));
        var held = new Held(id, file, pid);
        byId.put(id, held);
        return held;
    }

    private void charge(OpenFile file, int pid) throws KernelException {
        descriptors.take(pid, 1);
        try {
            if (isAdapter(file)) {
                adapterFiles.take(pid, 1);
            }
        } catch (KernelException refusal) {
            descriptors.giveBack(pid, 1);
            throw refusal;
        }
    }

    private static boolean isAdapter(OpenFile file) {
        return file.backing() instanceof Machine.Area;
    }

    @Nullable
    Held retain(int id) {
        Held held = byId.get(id);
        if (held != null) {
            held.holders++;
        }
        return held;
    }

    void release(@Nullable Held held) {
        if (held != null && --held.holders == 0) {
            byId.remove(held.id);
            descriptors.giveBack(held.pid, 1);
            if (isAdapter(held.file)) {
                adapterFiles.giveBack(held.pid, 1);
            }
            held.file.close();
        }
    }

    int size() {
        return byId.size();
    }

    /** The fabric is stopping: no program may be left polling for a completion. */
    void flushAll() {
        for (Held held : byId.values()) {
            if (held.file.backing() instanceof Machine.Area area) {
                Wreck.flush(area.memory());
            }
        }
    }
}
