package muslin.fabric;

import muslin.wire.Lrh;
import muslin.wire.Mtu;
import muslin.wire.Packet;
import muslin.wire.Pkey;
import muslin.wire.PkeyTable;
import org.jspecify.annotations.Nullable;

/** Which packets a port refuses, and how much trouble it bears, as a manager has set it. */
public final class PortRules {
    private int mtuCode = Mtu.MAX_CODE;
    private @Nullable PkeyTable partitions;
    private boolean checksInbound;
    private boolean checksOutbound;
    private byte stallCount;
    private byte errorThreshold;
    private byte overrunThreshold;

    /** Rises with each damaged packet and falls with each sound one. */
    private byte errorLevel;

    PortRules() {}

    /** Of the largest payload that the port sends. */
    public int mtuCode() {
        return mtuCode;
    }

    /** False, and nothing changes, if there is no such MTU. */
    public boolean setMtuCode(int code) {
        mtuCode = Mtu.isValid(code) ? code : mtuCode;
        return Mtu.isValid(code);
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
    public int stallCount() {
        return stallCount;
    }

    public void setStallCount(int packets) {
        stallCount = (byte) Math.clamp(packets, 0, 7);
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

    boolean fits(Packet packet) {
        return packet.payloadBytes() <= Mtu.bytes(mtuCode);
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
