package muslin.transport;

import muslin.engine.Cause;
import org.jspecify.annotations.Nullable;

/** Remote access to a part of a region, granted and withdrawn through a send queue. */
public final class MemoryWindow implements Keyed {
    /** The adapter changes a type 1 window's key freely. A type 2 window serves one QP, and is invalidated. */
    public enum Type {
        ONE,
        TWO
    }

    final ProtectionDomain domain;
    final Type type;
    int key;

    private @Nullable MemoryRegion parent;
    private @Nullable MemoryRegion view;
    private @Nullable QueuePair owner;

    MemoryWindow(int key, ProtectionDomain domain, Type type) {
        this.key = key;
        this.domain = domain;
        this.type = type;
    }

    public int key() {
        return key;
    }

    /** What the QP's peer reaches by the window's key. */
    @Nullable
    MemoryRegion viewFor(QueuePair qp) {
        return type == Type.ONE || qp.equals(owner) ? view : null;
    }

    boolean servesOtherThan(QueuePair qp) {
        return owner != null && !owner.equals(qp);
    }

    /** Returns null, or else why the request may not be carried out. Then nothing has changed. */
    @Nullable
    Cause bind(QueuePair qp, SendRequest.Binding wanted, @Nullable MemoryRegion region) {
        boolean zeroBased = Access.grants(wanted.rights(), Access.ZERO_BASED);
        if (!domain.equals(qp.domain)) {
            return Cause.of("the window is in another protection domain than the QP");
        }
        if (type == Type.ONE ? zeroBased : view != null || wanted.length() == 0) {
            return Cause.of(
                    type == Type.ONE
                            ? "a type 1 window cannot be zero-based"
                            : "a type 2 window must be invalidated before it is bound again, and cannot be empty");
        }
        if (wanted.length() == 0) {
            unbind();
            return null;
        }
        int needed = Access.BIND | ((wanted.rights() & Access.REMOTE_WRITES) != 0 ? Access.LOCAL_WRITE : 0);
        if (region == null || !region.allows(domain, wanted.address(), wanted.length(), needed)) {
            return qp.transport
                    .keys()
                    .explain(wanted.regionKey(), null, domain, wanted.address(), wanted.length(), needed);
        }
        unbind();
        region.addUser();
        parent = region;
        owner = qp;
        view = new MemoryRegion(
                key,
                domain,
                region.memory,
                region.hostAddress(wanted.address()),
                zeroBased ? 0 : wanted.address(),
                wanted.length(),
                (wanted.rights() & Access.ALL) | (region.rights & Access.ON_DEMAND));
        return null;
    }

    void unbind() {
        if (parent != null && view != null) {
            parent.removeUser();
            view.registered = false;
        }
        parent = null;
        view = null;
        owner = null;
    }
}
