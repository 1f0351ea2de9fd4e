package muslin.transport;

import muslin.engine.Cause;
import muslin.engine.Engine;
import muslin.text.Times;
import org.jspecify.annotations.Nullable;

/** An adapter's regions and windows. */
public final class MemoryKeys {
    private final Dma dma;
    private final KeyTable<Keyed> keys;

    private final Graveyard deregistered;

    MemoryKeys(Engine engine, Dma dma, int salt) {
        this.dma = dma;
        deregistered = new Graveyard(engine);
        keys = new KeyTable<>("memory keys", 2 * (Limits.REGIONS + Limits.WINDOWS), salt);
    }

    /** The memory need not be the domain's own: a forked child may register its memory in its parent's domain. */
    public MemoryRegion register(
            ProtectionDomain domain, HostMemory memory, long address, long iova, long length, int rights)
            throws VerbsException {
        int known = Access.ALL | Access.BIND | Access.ZERO_BASED | Access.ON_DEMAND;
        VerbsException.require(length >= 0 && (rights & ~known) == 0, "a negative length or unknown rights");
        VerbsException.require(
                (rights & Access.REMOTE_WRITES) == 0 || Access.grants(rights, Access.LOCAL_WRITE),
                "remote write and atomic rights need the local write right");
        long base = Access.grants(rights, Access.ZERO_BASED) ? 0 : iova;
        MemoryRegion region = keys.add(key -> new MemoryRegion(key, domain, memory, address, base, length, rights));
        domain.addUser();
        return region;
    }

    /** The memory is not touched again once this returns. No window may be bound to it. */
    public void deregister(MemoryRegion region) {
        dma.flush();
        region.registered = false;
        keys.remove(region.key());
        deregistered.bury(region.key());
        region.domain.removeUser();
    }

    public MemoryWindow allocateWindow(ProtectionDomain domain, MemoryWindow.Type type) throws VerbsException {
        MemoryWindow window = keys.add(key -> new MemoryWindow(key, domain, type));
        domain.addUser();
        return window;
    }

    public void deallocate(MemoryWindow window) {
        dma.flush();
        window.unbind();
        keys.remove(window.key);
        window.domain.removeUser();
    }

    public int size() {
        return keys.size();
    }

    @Nullable
    MemoryRegion local(int key) {
        return keys.get(key) instanceof MemoryRegion region ? region : null;
    }

    @Nullable
    MemoryRegion remote(int key, QueuePair qp) {
        return keys.get(key) instanceof MemoryWindow window ? window.viewFor(qp) : local(key);
    }

    /** Why the key does not open the range to the domain. A local key opens no window. */
    Cause explain(int key, @Nullable QueuePair remotely, ProtectionDomain user, long start, long bytes, int access) {
        String name = remotely == null ? "lkey" : "rkey";
        MemoryRegion region = remotely == null ? local(key) : remote(key, remotely);
        Times.Span age = deregistered.age(key);
        if (region != null) {
            return region.explain(user, start, bytes, access);
        } else if (keys.get(key) != null) {
            return Cause.of("%s %#x is a memory window that is not bound, or not for this use", name, key);
        } else if (age != null) {
            return Cause.of("%s %#x was deregistered %s earlier", name, key, age);
        } else if (keys.get(Integer.reverseBytes(key)) != null) {
            return Cause.of(
                    "no region has %s %#x, but one has %#x: the byte order is wrong",
                    name, key, Integer.reverseBytes(key));
        }
        return Cause.of(
                key == 0 ? "no region has %s %#x: it may never have been filled in" : "no region has %s %#x",
                name,
                key);
    }

    /** Carries out a bind or a local invalidation, or refuses the request. */
    void execute(SendRequest request) {
        SendRequest.Binding binding = request.binding;
        if (binding == null) {
            if (!invalidate(request.immediate, request.qp)) {
                request.refuse(Status.LOC_QP_OP_ERR, notInvalidatable(request.immediate));
            }
            // Programs do not keep a type 2 window's key up to date, so the tag that they name it by may be old.
        } else if (keys.inSlotOf(binding.windowKey()) instanceof MemoryWindow window) {
            Cause refusal = window.bind(request.qp, binding, local(binding.regionKey()));
            if (refusal == null) {
                window.key = keys.retag(window.key, binding.newKey());
            } else {
                request.refuse(Status.MW_BIND_ERR, refusal);
            }
        } else {
            request.refuse(Status.MW_BIND_ERR, Cause.of("no memory window has key %#x", binding.windowKey()));
        }
    }

    static Cause notInvalidatable(int key) {
        return Cause.of("key %#x cannot be invalidated: it is not a type 2 window that this QP may close", key);
    }

    /** Any QP of the domain may close a type 2 window. */
    private boolean invalidate(int key, QueuePair qp) {
        if (keys.get(key) instanceof MemoryWindow window
                && window.type == MemoryWindow.Type.TWO
                && window.domain.equals(qp.domain)) {
            window.unbind();
            return true;
        }
        return false;
    }

    /** A peer may not close a window that is open to another. */
    boolean invalidateForPeer(int key, QueuePair qp) {
        return keys.get(key) instanceof MemoryWindow window && !window.servesOtherThan(qp) && invalidate(key, qp);
    }
}
