package muslin.wire.roce;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import muslin.wire.ib.Gid;

/** A RoCEv2 GID is an IPv6 address, or an IPv4 address in its mapped form. */
public final class IpGids {
    private static final long MAPPED = 0xFFFF;

    private IpGids() {}

    /** The lower half of the address's GID. The upper half is 0. */
    public static long suffixOf(int ipv4) {
        return MAPPED << 32 | Integer.toUnsignedLong(ipv4);
    }

    public static Gid of(int ipv4) {
        return new Gid(0, suffixOf(ipv4));
    }

    public static boolean isIpv4(long prefix, long suffix) {
        return prefix == 0 && suffix >>> 32 == MAPPED;
    }

    public static boolean isMulticast(long prefix, long suffix) {
        return isIpv4(prefix, suffix) ? (int) suffix >>> 28 == 0xE : prefix >>> 56 == 0xFF;
    }

    public static String text(int ipv4) {
        return (ipv4 >>> 24) + "." + (ipv4 >>> 16 & 0xFF) + "." + (ipv4 >>> 8 & 0xFF) + "." + (ipv4 & 0xFF);
    }

    public static String text(long prefix, long suffix) {
        if (isIpv4(prefix, suffix)) {
            return text((int) suffix);
        }
        byte[] bytes = ByteBuffer.allocate(16).putLong(prefix).putLong(suffix).array();
        return HexFormat.of().formatHex(bytes).replaceAll("(....)(?!$)", "$1:");
    }
}
