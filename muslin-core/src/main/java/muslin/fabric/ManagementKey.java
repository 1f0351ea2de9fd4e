package muslin.fabric;

import muslin.engine.Engine;

/** The M_Key that guards an end port's settings. Key 0 guards nothing. */
public final class ManagementKey {
    /** Anyone may read, even the key. Level 1 hides the key, and the levels above it everything. */
    private static final int READABLE = 0;

    private static final int SECRET = 2;

    private long key;
    private int protection;
    private int leaseSeconds;
    private int violations;
    private boolean leaseRuns;
    private long leaseEndNs;

    public long key() {
        return key;
    }

    /** The key as someone who offers this one may see it. */
    public long shownTo(long offered) {
        return offered == key || protection == READABLE ? key : 0;
    }

    public int protection() {
        return protection;
    }

    public int leaseSeconds() {
        return leaseSeconds;
    }

    /** A lease of 0 never ends. */
    public void set(long newKey, int protectionLevel, int lease) {
        key = newKey;
        protection = Math.clamp(protectionLevel, 0, 3);
        leaseSeconds = Math.clamp(lease, 0, 0xFFFF);
    }

    public int violations() {
        return violations;
    }

    public void clearViolations() {
        violations = 0;
    }

    /** A refusal starts the lease. If the key's owner does not show up before it ends, anyone may read the key. */
    public boolean admits(long offered, boolean onlyReads, long elapsedNs) {
        if (leaseRuns && elapsedNs >= leaseEndNs) {
            leaseRuns = false;
            protection = READABLE;
        }
        if (key == 0 || offered == key) {
            leaseRuns = false;
            return true;
        }
        if (onlyReads && protection < SECRET) {
            return true;
        }
        violations = Math.min(0xFFFF, violations + 1);
        if (!leaseRuns && leaseSeconds != 0) {
            leaseRuns = true;
            leaseEndNs = elapsedNs + leaseSeconds * Engine.SECOND / Engine.NANOSECOND;
        }
        return false;
    }
}
