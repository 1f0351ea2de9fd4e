package muslin.cluster;

/** A network interface that a host's programs see although the machine has none of that name. */
public record NetworkPort(Host host, String name, int ipv4) {}
