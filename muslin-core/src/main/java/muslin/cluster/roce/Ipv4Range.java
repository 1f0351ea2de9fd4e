package muslin.cluster.roce;

import java.net.Inet4Address;
import java.nio.ByteBuffer;
import muslin.text.Numbers;

/** The addresses that share their first bits with one address. */
public record Ipv4Range(int address, int prefixBits) {
    /** Reads {@code 192.0.2.7} or {@code 192.0.2.0/24}. */
    public static Ipv4Range parse(String text) {
        String[] parts = text.strip().split("/", 2);
        return new Ipv4Range(
                parseAddress(parts[0]),
                parts.length == 1 ? 32 : (int) Numbers.whole("the prefix length", parts[1], 0, 32));
    }

    /** The JDK alone would also read {@code 10.1} as an address, and {@code 010} otherwise than other programs do. */
    static int parseAddress(String text) {
        String number = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
        if (!text.strip().matches(number + "(\\." + number + "){3}")) {
            throw new IllegalArgumentException("'" + text + "' is not an IPv4 address such as 192.0.2.7"
                    + (text.contains(":") ? ": IPv6 and port numbers are not supported" : ""));
        }
        return ByteBuffer.wrap(Inet4Address.ofLiteral(text.strip()).getAddress())
                .getInt();
    }

    public boolean contains(int other) {
        return Integer.numberOfLeadingZeros(address ^ other) >= prefixBits;
    }
}
