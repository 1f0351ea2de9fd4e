package muslin.fabric;

/** The signalling generations, with their codes in PortInfo and in verbs. */
public enum LinkSpeed {
    SDR(2.5, 2, 1, 0, 1),
    DDR(5, 4, 2, 0, 2),
    QDR(10, 8, 4, 0, 4),
    /** A vendor's own: PortInfo shows it as QDR. */
    FDR10(10, 10, 4, 0, 8),
    FDR(14, 14.0625 * 64 / 66, 4, 1, 16),
    EDR(25, 25, 4, 2, 32),
    HDR(50, 50, 4, 4, 64),
    NDR(100, 100, 4, 8, 128),
    /** It has no code in these fields, which show it as NDR. */
    XDR(200, 200, 4, 8, 128);

    final double nominalGbps;
    final double dataGbps;
    private final int baseCode;
    private final int extendedCode;
    private final int verbsCode;

    LinkSpeed(double nominalGbps, double dataGbps, int baseCode, int extendedCode, int verbsCode) {
        this.nominalGbps = nominalGbps;
        this.dataGbps = dataGbps;
        this.baseCode = baseCode;
        this.extendedCode = extendedCode;
        this.verbsCode = verbsCode;
    }

    public int baseCode() {
        return baseCode;
    }

    public int extendedCode() {
        return extendedCode;
    }

    public int verbsCode() {
        return verbsCode;
    }
}
