package muslin.cm;

/** An IP address and a port. An IPv4 address is held in its IPv4-mapped form, whichever family it was given in. */
public record IpEndpoint(boolean v6, long high, long low, int port) {
    public static final IpEndpoint ANY = v4(0, 0);

    private static final long MAPPED = 0xFFFF_0000_0000L;
    private static final int LOCALHOST = 0x7F00_0001;

    public static IpEndpoint v4(int address, int port) {
        return new IpEndpoint(false, 0, MAPPED | Integer.toUnsignedLong(address), port);
    }

    public boolean hasIpv4() {
        return high == 0 && (low & ~0xFFFF_FFFFL) == MAPPED;
    }

    public int ipv4() {
        return (int) low;
    }

    /** The wildcard or localhost: this host, through no interface in particular. */
    public boolean isUnspecific() {
        return hasIpv4() ? ipv4() == 0 || ipv4() == LOCALHOST : high == 0 && (low == 0 || low == 1);
    }

    public boolean isMulticast() {
        return hasIpv4() ? ipv4() >>> 28 == 0xE : high >>> 56 == 0xFF;
    }

    public IpEndpoint withPort(int number) {
        return new IpEndpoint(v6, high, low, number);
    }

    public IpEndpoint withIpv4(int address) {
        return new IpEndpoint(v6, 0, v4(address, 0).low, port);
    }

    public IpEndpoint withWildcard() {
        return v6 ? new IpEndpoint(true, 0, 0, port) : v4(0, port);
    }

    public IpEndpoint withLocalhost() {
        return v6 ? new IpEndpoint(true, 0, 1, port) : v4(LOCALHOST, port);
    }
}
