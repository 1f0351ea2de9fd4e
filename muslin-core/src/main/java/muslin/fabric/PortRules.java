package muslin.fabric;

import muslin.wire.Lrh;
import muslin.wire.Mtu;
import muslin.wire.Packet;
import muslin.wire.Pkey;
import muslin.wire.PkeyTable;
import org.jspecify.annotations.Nullable;

/** Which packets a port refuses, and how much trouble it bears, as a manager has set it. */
public final class PortRules {
    /** Times a value of four bits, this gives it to all lanes. */
    private static final long EVERY_LANE = 0x1111_1111_1111_1111L;

    private int mtuCap = Mtu.MAX_CODE;

    // Four bits for each lane, VL0 in the lowest.
    private long mtuCodes = Mtu.MAX_CODE * EVERY_LANE;
    private long stallCounts;
    private @Nullable PkeyTable partitions;
    private boolean checksInbound;
    private boolean checksOutbound;

    private byte errorThreshold;
    private byte overrunThreshold;

    /** Rises with each damaged packet and falls with each sound one. */
    private byte errorLevel;

    PortRules() {}

    private static int ofLane(long values, int vl) {
        return (int) (values >>> (4 * vl)) & 0xF;
    }

    private static long withLane(long values, int vl, int value) {
        return (values & ~(0xFL << (4 * vl))) | (long) value << (4 * vl);
    }

    void setMtuCap(int code) {
        mtuCap = code;
        setMtuCode(code);
    }

    /** Of the largest payload that the port sends on any data lane. */
    public int mtuCode() {
        int largest = 1;
        for (int vl = 0; vl < Port.DATA_LANES; vl++) {
            largest = Math.max(largest, mtuCode(vl));
        }
        return largest;
    }

    /** With 0 the lane sends nothing. */
    public int mtuCode(int vl) {
        return ofLane(mtuCodes, vl);
    }

    public int mtuBytes(int vl) {
        return mtuCode(vl) == 0 ? 0 : Mtu.bytes(mtuCode(vl));
    }

    /** For all lanes. False, and nothing changes, if there is no such MTU. */
    public boolean setMtuCode(int code) {
        boolean valid = Mtu.isValid(code, mtuCap);
        mtuCodes = valid ? code * EVERY_LANE : mtuCodes;
        return valid;
    }

    /** False if there is no such MTU, and the lane then has the largest. */
    public boolean setMtuCode(int vl, int code) {
        mtuCodes = withLane(mtuCodes, vl, Math.clamp(code, 0, mtuCap));
        return mtuCode(vl) == code;
    }

    /** What a switch's port checks packets against. An end port's own keys are in its address. */
    public PkeyTable partitions() {
        if (partitions == null) {
            partitions = new PkeyTable();
        }
        return partitions;
    }

    public boolean checksInbound() {
        return checksInbound;
    }

    public boolean checksOutbound() {
        return checksOutbound;
    }

    public void checkPartitions(boolean inbound, boolean outbound) {
        checksInbound = inbound;
        checksOutbound = outbound;
    }

    /** After this many packets in a row have outlived HOQLife, a lane stops waiting for a while. 0 is never. */
    public int stallCount(int vl) {
        return ofLane(stallCounts, vl);
    }

    /** For all lanes. */
    public void setStallCount(int packets) {
        stallCounts = Math.clamp(packets, 0, 7) * EVERY_LANE;
    }

    public void setStallCount(int vl, int packets) {
        stallCounts = withLane(stallCounts, vl, Math.clamp(packets, 0, 7));
    }

    /** By how many the damaged packets may outnumber the sound ones before the link's integrity is lost. 0 is any. */
    public int errorThreshold() {
        return errorThreshold;
    }

    /** It is never reached: credits keep the buffers from overrunning. */
    public int overrunThreshold() {
        return overrunThreshold;
    }

    public void setThresholds(int errors, int overruns) {
        errorThreshold = (byte) Math.clamp(errors, 0, 15);
        overrunThreshold = (byte) Math.clamp(overruns, 0, 15);
    }

    void noteSound() {
        if (errorLevel > 0) {
            errorLevel--;
        }
    }

    /** Whether this packet is one too many. */
    boolean noteDamaged() {
        boolean exceeded = errorThreshold != 0 && ++errorLevel > errorThreshold;
        errorLevel = exceeded ? 0 : errorLevel;
        return exceeded;
    }

    boolean fits(int vl, Packet packet) {
        int code = mtuCode(vl);
        return code != 0 && packet.payloadBytes() <= Mtu.bytes(code);
    }

    boolean letsIn(Packet packet) {
        return !checksInbound
                || packet.vl() == Lrh.MANAGEMENT_VL
                || partitions().entitlesTo(Pkey.of(packet));
    }

    boolean letsOut(Packet packet) {
        return !checksOutbound
                || packet.vl() == Lrh.MANAGEMENT_VL
                || partitions().indexOf(Pkey.of(packet)) >= 0;
    }
}
