package muslin.transport;

import org.jspecify.annotations.Nullable;

/** An adapter's regions and windows. */
public final class MemoryKeys {
    private final Dma dma;
    private final KeyTable<Keyed> keys;

    MemoryKeys(Dma dma, int salt) {
        this.dma = dma;
        keys = new KeyTable<>("memory keys", Limits.REGIONS + Limits.WINDOWS, salt);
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

    /** Carries out a bind or a local invalidation. */
    Status execute(SendRequest request) {
        SendRequest.Binding binding = request.binding;
        if (binding == null) {
            return invalidate(request.immediate, request.qp) ? Status.SUCCESS : Status.LOC_QP_OP_ERR;
        }
        // Programs do not keep a type 2 window's key up to date, so the tag that they name it by may be old.
        if (!(keys.inSlotOf(binding.windowKey()) instanceof MemoryWindow window)
                || !window.bind(request.qp, binding, local(binding.regionKey()))) {
            return Status.MW_BIND_ERR;
        }
        window.key = keys.retag(window.key, binding.newKey());
        return Status.SUCCESS;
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
