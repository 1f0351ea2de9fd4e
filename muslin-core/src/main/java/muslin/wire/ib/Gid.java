package muslin.wire.ib;

import muslin.wire.PortAddress;

/** The global identifier of a port or of a multicast group. */
public record Gid(long prefix, long guid) {
    public static final Gid NONE = new Gid(0, 0);

    public static Gid of(PortAddress port) {
        return new Gid(port.prefix(), port.guid());
    }

    public boolean isMulticast() {
        return prefix >>> 56 == 0xFF;
    }
}
