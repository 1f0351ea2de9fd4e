package muslin.wire.ib;

import muslin.bits.Field;
import muslin.bits.Layout;

/** The header of the RDMA IP CM service, which opens a request's private data. An IPv4 address comes last in its field. */
public final class IpCm {
    public static final Layout LAYOUT = new Layout("IP-CM", 36);
    public static final Field VERSION = LAYOUT.field("MajVMinV", 0, 8);
    public static final Field IP_VERSION = LAYOUT.field("IPV", 8, 4);
    public static final Field SOURCE_PORT = LAYOUT.field("SourcePort", 16, 16);
    public static final GidField SOURCE = GidField.in(LAYOUT, "SourceIP", 32);
    public static final GidField DESTINATION = GidField.in(LAYOUT, "DestinationIP", 160);

    private IpCm() {}
}
