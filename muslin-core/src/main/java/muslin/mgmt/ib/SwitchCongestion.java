package muslin.mgmt.ib;

import java.util.BitSet;
import java.util.List;
import muslin.bits.Field;
import muslin.fabric.Marker;
import muslin.fabric.Switch;
import muslin.wire.Mad;
import muslin.wire.ib.Congestion;
import org.jspecify.annotations.Nullable;

/** A switch's congestion attributes, as views of its {@link Marker}. It has no credit starvation. */
final class SwitchCongestion {
    private static final int AT = Agent.AT;
    private static final int LOG_OF_SWITCH = 1;

    private SwitchCongestion() {}

    /** Applies what is asked, if anything, fills in the blank reply and returns its status. */
    static int answer(Switch relay, int id, int block, byte[] reply, byte @Nullable [] asked, long nowPs) {
        return switch (id) {
            case Congestion.LOG_ID -> log(relay.marker().readLog(), reply, nowPs);
            case Congestion.SWITCH_SETTING_ID -> setting(relay.marker(), reply, asked);
            case Congestion.PORT_SETTING_ID -> portSettings(relay, block, reply, asked);
            default -> Mad.UNSUPPORTED_ATTRIBUTE;
        };
    }

    private static int log(Marker.Log log, byte[] reply, long nowPs) {
        int at = Congestion.LOG_AT;
        Congestion.LOG_TYPE.set(reply, at, LOG_OF_SWITCH);
        Congestion.LOG_COUNT.write(reply, at, Congestion.LOG_COUNT.saturate(log.count()));
        Congestion.SWITCH_LOG_TIME.set(reply, at, CongestionAgent.ticks(nowPs));
        putMask(log.ports(), reply, at + Congestion.LOG_PORTS_AT);
        at += Congestion.SWITCH_LOG.bytes();
        for (Marker.Event event : log.events()) {
            Congestion.MARKED_SLID.set(reply, at, event.slid());
            Congestion.MARKED_DLID.set(reply, at, event.dlid());
            Congestion.MARKED_SL.set(reply, at, event.sl());
            Congestion.MARKED_TIME.set(reply, at, CongestionAgent.ticks(event.timePs()));
            at += Congestion.SWITCH_EVENT.bytes();
        }
        return Mad.OK;
    }

    private static int setting(Marker marker, byte[] reply, byte @Nullable [] asked) {
        if (asked != null) {
            Marker.Rule old = marker.rule();
            boolean threshold = Congestion.SETS_THRESHOLD.isSet(asked, AT);
            marker.setRule(new Marker.Rule(
                    threshold ? Congestion.THRESHOLD.get(asked, AT) : old.threshold(),
                    threshold ? Congestion.PACKET_SIZE.get(asked, AT) : old.packetBlocks(),
                    Congestion.SETS_MARKING_RATE.isSet(asked, AT)
                            ? Congestion.MARKING_RATE.get(asked, AT)
                            : old.markingRate()));
            if (Congestion.SETS_VICTIM_MASK.isSet(asked, AT)) {
                marker.setVictimMask(mask(asked, AT + Congestion.VICTIM_MASK_AT));
            }
        }
        for (Field valid :
                List.of(Congestion.SETS_VICTIM_MASK, Congestion.SETS_THRESHOLD, Congestion.SETS_MARKING_RATE)) {
            valid.set(reply, AT, true);
        }
        putMask(marker.victimMask(), reply, AT + Congestion.VICTIM_MASK_AT);
        Congestion.THRESHOLD.set(reply, AT, marker.rule().threshold());
        Congestion.PACKET_SIZE.set(reply, AT, marker.rule().packetBlocks());
        Congestion.MARKING_RATE.set(reply, AT, marker.rule().markingRate());
        return Agent.status(asked == null
                || !Congestion.SETS_STARVATION.isSet(asked, AT)
                || !Congestion.STARVATION_THRESHOLD.isSet(asked, AT));
    }

    private static int portSettings(Switch relay, int block, byte[] reply, byte @Nullable [] asked) {
        if (block < 0 || block > relay.ports().size() / Congestion.BLOCK_PORTS) {
            return Mad.INVALID_VALUE;
        }
        boolean valid = true;
        int first = block * Congestion.BLOCK_PORTS;
        for (int port = first;
                port < first + Congestion.BLOCK_PORTS && port <= relay.ports().size();
                port++) {
            int at = AT + (port - first) * Congestion.PORT_SETTING.bytes();
            if (asked != null) {
                boolean given = Congestion.PORT_VALID.isSet(asked, at);
                if (given && Congestion.PORT_STARVES.isSet(asked, at)) {
                    valid = false;
                } else {
                    relay.marker().setOwnRule(port, given ? portRule(asked, at) : null);
                }
            }
            Marker.Rule own = relay.marker().ownRule(port);
            if (own != null) {
                Congestion.PORT_VALID.set(reply, at, true);
                Congestion.PORT_THRESHOLD.set(reply, at, own.threshold());
                Congestion.PORT_PACKET_SIZE.set(reply, at, own.packetBlocks());
                Congestion.PORT_MARKING_RATE.set(reply, at, own.markingRate());
            }
        }
        return Agent.status(valid);
    }

    private static Marker.Rule portRule(byte[] asked, int at) {
        return new Marker.Rule(
                Congestion.PORT_THRESHOLD.get(asked, at),
                Congestion.PORT_PACKET_SIZE.get(asked, at),
                Congestion.PORT_MARKING_RATE.get(asked, at));
    }

    private static BitSet mask(byte[] bytes, int at) {
        var ports = new BitSet();
        for (int port = 0; port < 8 * Congestion.MASK_BYTES; port++) {
            ports.set(port, (bytes[at + Congestion.MASK_BYTES - 1 - port / 8] >> (port % 8) & 1) != 0);
        }
        return ports;
    }

    private static void putMask(BitSet ports, byte[] bytes, int at) {
        ports.stream().forEach(port -> bytes[at + Congestion.MASK_BYTES - 1 - port / 8] |= (byte) (1 << (port % 8)));
    }
}
