package muslin.transport;

import muslin.engine.Cause;

/** Registered memory. Requests name it by {@code iova}, which need not be its address in the host. */
public final class MemoryRegion extends Shared implements Keyed {
    final ProtectionDomain domain;
    final HostMemory memory;
    final int rights;
    private final int key;
    private final long address;
    private final long iova;
    private final long length;
    boolean registered = true;

    MemoryRegion(
            int key, ProtectionDomain domain, HostMemory memory, long address, long iova, long length, int rights) {
        this.key = key;
        this.domain = domain;
        this.memory = memory;
        this.address = address;
        this.iova = iova;
        this.length = length;
        this.rights = rights;
    }

    /** Serves as both the L_Key and the R_Key. */
    public int key() {
        return key;
    }

    boolean allows(ProtectionDomain user, long start, long bytes, int access) {
        long offset = start - iova;
        boolean inside = bytes >= 0 && offset >= 0 && offset <= length - bytes;
        if (user != domain || !inside || !Access.grants(rights, access)) {
            return false;
        }
        // Other regions had their mapping checked when they were registered.
        return !Access.grants(rights, Access.ON_DEMAND)
                || memory.isMapped(hostAddress(start), bytes, (access & Access.WRITES) != 0);
    }

    /** Why {@link #allows} has said no. */
    Cause explain(ProtectionDomain user, long start, long bytes, int access) {
        long offset = start - iova;
        Cause range = Cause.of("region %#x, which is %#x to %#x (%d bytes)", key, iova, iova + length, length);
        if (user != domain) {
            return Cause.of("region %#x is in another protection domain than the QP", key);
        } else if (offset < 0) {
            return Cause.of("its %d bytes at %#x began %d bytes before %s", bytes, start, -offset, range);
        } else if (offset > length - bytes) {
            return Cause.of("its %d bytes at %#x ended %d bytes past %s", bytes, start, offset + bytes - length, range);
        } else if (!Access.grants(rights, access)) {
            return Cause.of("region %#x was registered without %s", key, Access.missing(rights, access));
        }
        return Cause.of("its %d bytes at %#x are not mapped, in on-demand %s", bytes, start, range);
    }

    public long iova() {
        return iova;
    }

    public long length() {
        return length;
    }

    public int rights() {
        return rights;
    }

    long hostAddress(long start) {
        return address + (start - iova);
    }
}
