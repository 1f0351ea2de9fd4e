package muslin.transport;

/** Registered memory. Requests name it by {@code iova}, which need not be its address in the host. */
public final class MemoryRegion {
    final ProtectionDomain domain;
    private final int key;
    private final long address;
    private final long iova;
    private final long length;
    private final int rights;
    boolean registered = true;

    MemoryRegion(int key, ProtectionDomain domain, long address, long iova, long length, int rights) {
        this.key = key;
        this.domain = domain;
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
        return user == domain && Access.grants(rights, access) && bytes >= 0 && offset >= 0 && offset <= length - bytes;
    }

    long hostAddress(long start) {
        return address + (start - iova);
    }
}
