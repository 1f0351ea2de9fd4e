package muslin.fabric;

import muslin.wire.Mtu;
import muslin.wire.Packet;

/** What differs between the links of the two technologies: their units, their widths and their limits. */
public enum LinkLayer {
    INFINIBAND(0, Mtu.MAX_CODE) {
        @Override
        public boolean hasWidth(int lanes) {
            return lanes != 3;
        }

        @Override
        public long tickPs(LinkRate rate) {
            return rate.tickPs();
        }

        @Override
        long xmitWait(long ticks, LinkRate rate) {
            return ticks;
        }
    },

    OMNI_PATH(1, Mtu.JUMBO_CODE) {
        @Override
        public boolean hasWidth(int lanes) {
            return lanes <= 4;
        }

        @Override
        public long tickPs(LinkRate rate) {
            return CYCLE_PS;
        }

        // Flit times, by the formula of Linux's hfi1 driver.
        @Override
        long xmitWait(long cycles, LinkRate rate) {
            int slowness = rate.speed().compareTo(LinkSpeed.EDR) < 0 ? 2 : 1;
            return cycles * 2 * (4000 / rate.width()) * slowness / 1000;
        }
    };

    /** Of an Omni-Path port's transmitter, which runs at 805 MHz. */
    private static final long CYCLE_PS = 1242;

    /** The data counters count in 2^n words: four octets on InfiniBand, and flits of eight on Omni-Path. */
    private final int dataShift;

    private final int mtuCap;

    LinkLayer(int dataShift, int mtuCap) {
        this.dataShift = dataShift;
        this.mtuCap = mtuCap;
    }

    public int mtuCap() {
        return mtuCap;
    }

    public abstract boolean hasWidth(int lanes);

    public final int dataUnitBytes() {
        return Integer.BYTES << dataShift;
    }

    /** The waiting that one count of XmitWait stands for. */
    public final double xmitWaitPs(LinkRate rate) {
        return tickPs(rate) * 1000.0 / xmitWait(1000, rate);
    }

    /** What a packet adds to the data counters. */
    final int dataUnits(Packet packet) {
        return (packet.words() + dataShift) >> dataShift;
    }

    /** A port measures its waits in these. */
    public abstract long tickPs(LinkRate rate);

    /** What so many ticks add to XmitWait when it is read. */
    abstract long xmitWait(long ticks, LinkRate rate);
}
