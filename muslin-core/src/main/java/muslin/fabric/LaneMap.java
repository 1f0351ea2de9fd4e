package muslin.fabric;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import muslin.wire.Lrh;
import muslin.wire.Packet;
import org.jspecify.annotations.Nullable;

/** Which lane a port sends each SL on. A table is 16 four-bit lanes, SL 0 in the highest bits, as SMPs carry it. */
public final class LaneMap {
    /** Where packets wait to be discarded if their SL leads to VL15 or to a lane that is not in operation. */
    public static final int NO_LANE = 14;

    private static final long DEFAULT = 0x0123_4567_0123_4567L;

    private static final long[] ALL_DEFAULT = {};

    /** By input port. An adapter's port has only the first, and the missing ones are the default. */
    private long[] tables = ALL_DEFAULT;

    private int operationalLanes = Port.DATA_LANES;

    /** On Omni-Path these take the place of the tables. */
    @Nullable
    Channels channels;

    LaneMap() {}

    /** Only an Omni-Path port has them. */
    public Channels channels() {
        return Objects.requireNonNull(channels);
    }

    public long table(int inputPort) {
        return inputPort < tables.length ? tables[inputPort] : DEFAULT;
    }

    public void setTable(int inputPort, long table) {
        if (table != table(inputPort)) {
            int known = tables.length;
            tables = Arrays.copyOf(tables, Math.max(known, inputPort + 1));
            Arrays.fill(tables, known, tables.length, DEFAULT);
            tables[inputPort] = table;
        }
    }

    /** For every input port up to the given one. The SLs beyond the list keep their lanes. */
    public void setAll(int lastInputPort, List<Integer> lanes) {
        Channels own = channels;
        if (own != null) {
            // Until a manager says otherwise, each SL has the SC of its number.
            own.set(
                    Channels.Table.SC_TO_VL,
                    sc -> sc < lanes.size() ? lanes.get(sc) : own.get(Channels.Table.SC_TO_VL, sc));
            return;
        }
        for (int input = lastInputPort; input >= 0; input--) {
            long table = table(input);
            for (int sl = 0; sl < lanes.size(); sl++) {
                table = (table & ~(0xFL << (60 - 4 * sl))) | (long) lanes.get(sl) << (60 - 4 * sl);
            }
            setTable(input, table);
        }
    }

    public int operationalLanes() {
        return operationalLanes;
    }

    /** False, and nothing changes, unless the port has that many data lanes. */
    public boolean setOperationalLanes(int lanes) {
        boolean valid = lanes >= 1 && lanes <= Port.DATA_LANES;
        operationalLanes = valid ? lanes : operationalLanes;
        return valid;
    }

    public int entry(int inputPort, int sl) {
        return channels != null
                ? channels.laneOfLevel(inputPort, sl)
                : (int) (table(inputPort) >>> (60 - 4 * sl)) & 0xF;
    }

    public int laneOf(int inputPort, int sl) {
        return working(entry(inputPort, sl));
    }

    private int working(int vl) {
        return vl < operationalLanes ? vl : NO_LANE;
    }

    /** Also gives the packet its service channel, so a switch asks once for each packet. */
    public int laneOf(int inputPort, Packet packet) {
        if (packet.vl() == Lrh.MANAGEMENT_VL) {
            return Lrh.MANAGEMENT_VL;
        }
        return channels != null ? working(channels.assign(inputPort, packet)) : laneOf(inputPort, packet.sl());
    }

    /** The packet has reached its end port, which tells its SL by its service channel. */
    public void restoreLevel(Packet packet) {
        if (channels != null && packet.channel != Packet.NO_CHANNEL) {
            Lrh.SL.set(packet.headers, 0, channels.get(Channels.Table.SC_TO_SL, packet.channel));
        }
    }
}
