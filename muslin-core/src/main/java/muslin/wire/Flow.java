package muslin.wire;

/** The packets from one LID to one QP, as a number. */
public final class Flow {
    private Flow() {}

    public static long of(int slid, int dlid, int qpn) {
        return (long) slid << 40 | (long) dlid << 24 | qpn;
    }

    public static int slid(long flow) {
        return (int) (flow >>> 40);
    }

    public static int dlid(long flow) {
        return (int) (flow >>> 24) & 0xFFFF;
    }

    public static int qpn(long flow) {
        return (int) flow & 0xFF_FFFF;
    }
}
