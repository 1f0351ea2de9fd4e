package muslin.fabric;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import muslin.wire.Lrh;
import muslin.wire.Packet;

/**
 * An Omni-Path port's service channels, which stand between SLs and lanes. A packet gets its SC from its SL where it
 * starts, each switch may change it, and each port sends it on the lane of its SC.
 */
public final class Channels {
    /** The tables that a port has one of. */
    public enum Table {
        SL_TO_SC,
        SC_TO_SL,
        SC_TO_VL,
        /** What the neighbour is said to send by. A packet arrives on the lane that it was really sent on. */
        NEIGHBOR_SC_TO_VL
    }

    public static final int COUNT = 32;

    private static final byte[] SAME = table(index -> index);
    private static final byte[] SPREAD = table(sc -> sc == Lrh.MANAGEMENT_VL ? sc : sc % Port.DATA_LANES);

    /** Tables are replaced and never edited, so ports can share them. */
    private final byte[][] tables = {SAME, SAME, SPREAD, SPREAD};

    /** A switch's SC-to-SC tables, by input port. The missing ones change nothing. */
    private byte[][] turns = {};

    Channels() {}

    private static byte[] table(IntUnaryOperator entries) {
        byte[] table = new byte[COUNT];
        for (int i = 0; i < COUNT; i++) {
            table[i] = (byte) (entries.applyAsInt(i) & (COUNT - 1));
        }
        return table;
    }

    public int get(Table table, int index) {
        return tables[table.ordinal()][index];
    }

    /** Keeps five bits of each entry. */
    public void set(Table table, IntUnaryOperator entries) {
        tables[table.ordinal()] = table(entries);
    }

    /** The SC that a packet leaves this port of a switch with. */
    public int turn(int inputPort, int sc) {
        return inputPort < turns.length ? turns[inputPort][sc] : sc;
    }

    public void setTurns(int firstInput, int lastInput, IntUnaryOperator entries) {
        int known = turns.length;
        if (lastInput >= known) {
            turns = Arrays.copyOf(turns, lastInput + 1);
            Arrays.fill(turns, known, turns.length, SAME);
        }
        Arrays.fill(turns, firstInput, lastInput + 1, table(entries));
    }

    int laneOfLevel(int inputPort, int sl) {
        return get(Table.SC_TO_VL, turn(inputPort, get(Table.SL_TO_SC, sl)));
    }

    /** Gives the packet the SC that it leaves with, and returns that SC's lane. */
    int assign(int inputPort, Packet packet) {
        packet.channel = packet.channel == Packet.NO_CHANNEL
                ? get(Table.SL_TO_SC, packet.sl())
                : turn(inputPort, packet.channel);
        return get(Table.SC_TO_VL, packet.channel);
    }
}
