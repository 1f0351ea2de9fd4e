package muslin.cm;

import java.util.Arrays;
import muslin.wire.ib.Gid;
import muslin.wire.ib.IpCm;
import org.jspecify.annotations.Nullable;

/** A request between IP addresses. It travels as a service id, and as a header before the user's private data. */
public record IpRequest(PortSpace space, IpEndpoint source, IpEndpoint destination, Terms terms) {
    private static final int HEADER_BYTES = IpCm.LAYOUT.bytes();

    /** Null if the request is for some other kind of service. */
    public static @Nullable IpRequest unwrap(long serviceId, Terms wrapped) {
        byte[] data = wrapped.privateData();
        PortSpace space = PortSpace.of(serviceId >>> 16);
        int version = IpCm.IP_VERSION.get(data, 0);
        if (space == null || IpCm.VERSION.isSet(data, 0) || (version != 4 && version != 6)) {
            return null;
        }
        return new IpRequest(
                space,
                endpoint(version, IpCm.SOURCE.get(data, 0), IpCm.SOURCE_PORT.get(data, 0)),
                endpoint(version, IpCm.DESTINATION.get(data, 0), (int) serviceId & 0xFFFF),
                wrapped.withPrivateData(Arrays.copyOfRange(data, HEADER_BYTES, data.length)));
    }

    public long serviceId() {
        return space.serviceId(destination.port());
    }

    public Terms wrapped() {
        byte[] own = terms.privateData();
        byte[] data = new byte[HEADER_BYTES + own.length];
        IpCm.IP_VERSION.set(data, 0, source.v6() ? 6 : 4);
        IpCm.SOURCE_PORT.set(data, 0, source.port());
        IpCm.SOURCE.set(data, 0, address(source));
        IpCm.DESTINATION.set(data, 0, address(destination));
        System.arraycopy(own, 0, data, HEADER_BYTES, own.length);
        return terms.withPrivateData(data);
    }

    private static IpEndpoint endpoint(int version, Gid address, int port) {
        return version == 4
                ? IpEndpoint.v4((int) address.guid(), port)
                : new IpEndpoint(true, address.prefix(), address.guid(), port);
    }

    private static Gid address(IpEndpoint end) {
        return new Gid(end.high(), end.v6() ? end.low() : Integer.toUnsignedLong(end.ipv4()));
    }
}
