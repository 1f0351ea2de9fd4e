package muslin.cm;

import muslin.wire.ib.Gid;
import muslin.wire.ib.McMemberRecord;
import org.jspecify.annotations.Nullable;

/** The sets of 16-bit ports that IP-addressed services live in. A service id is the space's code above the port. */
public enum PortSpace {
    IPOIB(0x0002),
    TCP(0x0106),
    UDP(0x0111),
    IB(0x013F);

    private static final int UDP_QKEY = 0x0123_4567;

    /** That of IPoIB's broadcast group, as OpenSM sets it up. */
    private static final int IPOIB_QKEY = 0x0B1B;

    private final int code;

    PortSpace(int code) {
        this.code = code;
    }

    public static @Nullable PortSpace of(long code) {
        for (PortSpace space : values()) {
            if (space.code == code) {
                return space;
            }
        }
        return null;
    }

    public long serviceId(int port) {
        return (long) code << 16 | port;
    }

    public int qkey() {
        return this == IPOIB ? IPOIB_QKEY : UDP_QKEY;
    }

    /**
     * IPoIB's mapping of a multicast address, link-local in scope. The UDP space changes its signature, so that those
     * groups stay apart from IPoIB's own. The wildcard asks the SA for a new group, whose MGID others then join as an
     * IPv6 address.
     */
    public Gid mgid(IpEndpoint group, int pkey) {
        if (group.isUnspecific()) {
            return Gid.NONE;
        }
        if ((int) (group.high() >>> 32) == McMemberRecord.ASSIGNED_PREFIX) {
            return new Gid(group.high(), group.low());
        }
        long signature = (group.hasIpv4() ? 0x4000 : 0x6000) | (this == UDP ? 0x01 : 0x1B);
        long prefix = 0xFF12L << 48 | signature << 32 | (long) pkey << 16;
        return group.hasIpv4()
                ? new Gid(prefix, group.ipv4() & 0x0FFF_FFFF)
                : new Gid(prefix | (group.high() & 0xFFFF), group.low());
    }
}
