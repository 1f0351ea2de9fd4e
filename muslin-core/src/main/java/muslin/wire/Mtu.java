package muslin.wire;

/** The MTU codes of verbs and management: 1 is 256 bytes, 5 is 4096. Omni-Path adds 8192 and 10240. */
public final class Mtu {
    public static final int MAX_CODE = 5;
    public static final int MAX_BYTES = 4096;

    public static final int JUMBO_CODE = 7;
    private static final int JUMBO_BYTES = 10_240;

    /** Connections round the largest MTU down to this, as Linux's hfi1 driver does. */
    public static final int MAX_CONNECTED_BYTES = 8192;

    private Mtu() {}

    public static boolean isValid(int code, int cap) {
        return code >= 1 && code <= cap;
    }

    public static int bytes(int code) {
        return Math.min(128 << code, JUMBO_BYTES);
    }

    /** Of a power of two. */
    public static int codeOf(int bytes) {
        return Integer.numberOfTrailingZeros(bytes / 128);
    }
}
