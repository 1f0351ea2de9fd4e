package muslin.mgmt.ib;

import muslin.adapter.Throttle;
import muslin.fabric.Marker;
import muslin.fabric.Switch;
import muslin.mgmt.MarkerViews;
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
            case Congestion.SWITCH_SETTING_ID -> Agent.status(MarkerViews.setting(relay.marker(), reply, asked, AT));
            case Congestion.PORT_SETTING_ID -> portSettings(relay, block, reply, asked);
            default -> Mad.UNSUPPORTED_ATTRIBUTE;
        };
    }

    private static int log(Marker.Log log, byte[] reply, long nowPs) {
        int at = Congestion.LOG_AT;
        Congestion.LOG_TYPE.set(reply, at, LOG_OF_SWITCH);
        Congestion.LOG_COUNT.write(reply, at, Congestion.LOG_COUNT.saturate(log.count()));
        Congestion.SWITCH_LOG_TIME.set(reply, at, Throttle.ticks(nowPs));
        MarkerViews.putMask(log.ports(), reply, at + Congestion.LOG_PORTS_AT);
        at += Congestion.SWITCH_LOG.bytes();
        for (Marker.Event event : log.events()) {
            Congestion.MARKED_SLID.set(reply, at, event.slid());
            Congestion.MARKED_DLID.set(reply, at, event.dlid());
            Congestion.MARKED_SL.set(reply, at, event.sl());
            Congestion.MARKED_TIME.set(reply, at, Throttle.ticks(event.timePs()));
            at += Congestion.SWITCH_EVENT.bytes();
        }
        return Mad.OK;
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
            valid &= MarkerViews.portSetting(relay.marker(), port, reply, asked, at);
        }
        return Agent.status(valid);
    }
}
