package muslin.wire;

/** The MTU codes of verbs and management: 1 is 256 bytes, 5 is 4096. */
public final class Mtu {
    public static final int MAX_CODE = 5;
    public static final int MAX_BYTES = 4096;

    private Mtu() {}

    public static boolean isValid(int code) {
        return code >= 1 && code <= MAX_CODE;
    }

    public static int bytes(int code) {
        return 128 << code;
    }
}
