package muslin.kernel;

import java.util.HashMap;
import java.util.Map;

/**
 * Shares out something that processes compete for. A common part goes to whoever asks. Of the rest, a process gets no
 * more than it leaves to the others, so one that asks without end starves nobody.
 */
public final class Quota {
    /** Makes the thing, or leaves nothing behind. */
    public interface Maker<T, E extends Exception> {
        T make() throws KernelException, E;
    }

    private final String things;
    private final int errno;
    private final int common;
    private final int capacity;
    private final Map<Integer, Integer> heldByPid = new HashMap<>();
    private int total;

    /** A process that is alone gets just the common part, unless the capacity is more than twice that. */
    public Quota(String things, int errno, int common, int capacity) {
        this.things = things;
        this.errno = errno;
        this.common = common;
        this.capacity = capacity;
    }

    public void take(int pid, int amount) throws KernelException {
        int held = heldByPid.getOrDefault(pid, 0);
        if (total + amount > common && held + amount > capacity - total - amount) {
            throw new KernelException(errno, "the process has its share of " + things);
        }
        heldByPid.put(pid, held + amount);
        total += amount;
    }

    /** Takes nothing if the maker fails. */
    public <T, E extends Exception> T take(int pid, int amount, Maker<T, E> maker) throws KernelException, E {
        take(pid, amount);
        try {
            return maker.make();
        } catch (Exception failure) {
            giveBack(pid, amount);
            throw failure;
        }
    }

    public void giveBack(int pid, int amount) {
        heldByPid.computeIfPresent(pid, (_, held) -> held == amount ? null : held - amount);
        total -= amount;
    }
}
