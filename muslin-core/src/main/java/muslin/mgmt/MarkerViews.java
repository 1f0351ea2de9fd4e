package muslin.mgmt;

import java.util.BitSet;
import java.util.List;
import muslin.bits.Field;
import muslin.fabric.Marker;
import muslin.wire.ib.Congestion;
import org.jspecify.annotations.Nullable;

/** The congestion settings of a switch, which both dialects lay out alike. */
public final class MarkerViews {
    private MarkerViews() {}

    /** Applies what is asked, if anything, and fills in the blank reply. False if it asks for credit starvation. */
    public static boolean setting(Marker marker, byte[] reply, byte @Nullable [] asked, int at) {
        if (asked != null) {
            Marker.Rule old = marker.rule();
            boolean threshold = Congestion.SETS_THRESHOLD.isSet(asked, at);
            marker.setRule(new Marker.Rule(
                    threshold ? Congestion.THRESHOLD.get(asked, at) : old.threshold(),
                    threshold ? Congestion.PACKET_SIZE.get(asked, at) : old.packetBlocks(),
                    Congestion.SETS_MARKING_RATE.isSet(asked, at)
                            ? Congestion.MARKING_RATE.get(asked, at)
                            : old.markingRate()));
            if (Congestion.SETS_VICTIM_MASK.isSet(asked, at)) {
                marker.setVictimMask(mask(asked, at + Congestion.VICTIM_MASK_AT));
            }
        }
        for (Field valid :
                List.of(Congestion.SETS_VICTIM_MASK, Congestion.SETS_THRESHOLD, Congestion.SETS_MARKING_RATE)) {
            valid.set(reply, at, true);
        }
        putMask(marker.victimMask(), reply, at + Congestion.VICTIM_MASK_AT);
        Congestion.THRESHOLD.set(reply, at, marker.rule().threshold());
        Congestion.PACKET_SIZE.set(reply, at, marker.rule().packetBlocks());
        Congestion.MARKING_RATE.set(reply, at, marker.rule().markingRate());
        return asked == null
                || !Congestion.SETS_STARVATION.isSet(asked, at)
                || !Congestion.STARVATION_THRESHOLD.isSet(asked, at);
    }

    private static Marker.Rule portRule(byte[] asked, int at) {
        return new Marker.Rule(
                Congestion.PORT_THRESHOLD.get(asked, at),
                Congestion.PORT_PACKET_SIZE.get(asked, at),
                Congestion.PORT_MARKING_RATE.get(asked, at));
    }

    /** Reads a mask of 256 ports. */
    public static BitSet mask(byte[] bytes, int at) {
        var ports = new BitSet();
        for (int port = 0; port < 8 * Congestion.MASK_BYTES; port++) {
            ports.set(port, (bytes[at + Congestion.MASK_BYTES - 1 - port / 8] >> (port % 8) & 1) != 0);
        }
        return ports;
    }

    public static void putMask(BitSet ports, byte[] bytes, int at) {
        ports.stream().forEach(port -> bytes[at + Congestion.MASK_BYTES - 1 - port / 8] |= (byte) (1 << (port % 8)));
    }

    /** As {@link #setting}, for the rule of one port. */
    public static boolean portSetting(Marker marker, int port, byte[] reply, byte @Nullable [] asked, int at) {
        boolean valid = true;
        if (asked != null) {
            boolean given = Congestion.PORT_VALID.isSet(asked, at);
            valid = !given || !Congestion.PORT_STARVES.isSet(asked, at);
            if (valid) {
                marker.setOwnRule(port, given ? portRule(asked, at) : null);
            }
        }
        Marker.Rule own = marker.ownRule(port);
        if (own != null) {
            Congestion.PORT_VALID.set(reply, at, true);
            Congestion.PORT_THRESHOLD.set(reply, at, own.threshold());
            Congestion.PORT_PACKET_SIZE.set(reply, at, own.packetBlocks());
            Congestion.PORT_MARKING_RATE.set(reply, at, own.markingRate());
        }
        return valid;
    }
}
