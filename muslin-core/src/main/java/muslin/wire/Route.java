package muslin.wire;

import org.jspecify.annotations.Nullable;

/** An address vector: what a sender puts in the LRH and, if {@code global} is present, in the GRH. */
public record Route(
        int port,
        int dlid,
        int sl,
        int pathBits,
        int staticRate,
        @Nullable Global global) {
    public static final Route NONE = new Route(0, 0, 0, 0, 0, null);

    /** The part for the GRH. */
    public record Global(long prefix, long guid, int sgidIndex, int trafficClass, int flowLabel, int hopLimit) {}

    public static Route local(int port, int dlid, int sl) {
        return new Route(port, dlid, sl, 0, 0, null);
    }

    public Route withDlid(int other) {
        return new Route(port, other, sl, pathBits, staticRate, global);
    }
}
