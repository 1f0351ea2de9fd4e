package muslin.mgmt.opa;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;
import muslin.adapter.AdapterPort;
import muslin.engine.Engine;
import muslin.fabric.Channels;
import muslin.fabric.ManagementKey;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.mgmt.MarkerViews;
import muslin.mgmt.Notices;
import muslin.mgmt.ib.PortView;
import muslin.wire.Mad;
import muslin.wire.PortAddress;
import muslin.wire.ib.Congestion;
import muslin.wire.ib.DirectedRoute;
import muslin.wire.ib.Smp;
import muslin.wire.opa.OpaCongestion;
import muslin.wire.opa.OpaNodeInfo;
import muslin.wire.opa.OpaPortInfo;
import muslin.wire.opa.OpaSmp;

/** What the subnet management agent answers. A Set goes through the model's setters, and is answered as a Get would then be. */
final class SubnetAttributes {
    private static final int DESCRIPTION_BYTES = 64;
    private static final int MAX_SEGMENTS = 117;

    private final Engine engine;
    private final IdleSettings idle = new IdleSettings();

    SubnetAttributes(Engine engine) {
        this.engine = engine;
    }

    int answer(Exchange exchange) {
        return exchange.attribute == OpaSmp.AGGREGATE ? aggregate(exchange) : single(exchange);
    }

    private int single(Exchange exchange) {
        return switch (exchange.attribute) {
            case OpaSmp.NODE_DESCRIPTION -> readOnly(exchange, DESCRIPTION_BYTES, SubnetAttributes::description);
            case OpaSmp.NODE_INFO -> readOnly(exchange, OpaNodeInfo.LAYOUT.bytes(), SubnetAttributes::nodeInfo);
            case OpaSmp.PORT_INFO ->
                exchange.forPorts(OpaPortInfo.LAYOUT.bytes(), (port, at) -> portInfo(exchange, port, at));
            case OpaSmp.PORT_STATE_INFO ->
                exchange.forPorts(OpaPortInfo.States.LAYOUT.bytes(), (port, at) -> stateInfo(exchange, port, at));
            case OpaSmp.LED_INFO -> exchange.forPorts(Long.BYTES, (port, at) -> led(exchange, port, at));
            case OpaSmp.PKEY_TABLE -> LaneTables.pkeys(exchange);
            case OpaSmp.SL_TO_SC -> LaneTables.ofEndPort(exchange, Channels.Table.SL_TO_SC);
            case OpaSmp.SC_TO_SL -> LaneTables.ofEndPort(exchange, Channels.Table.SC_TO_SL);
            case OpaSmp.SC_TO_VL -> LaneTables.ofLinks(exchange, Channels.Table.SC_TO_VL);
            case OpaSmp.NEIGHBOR_SC_TO_VL -> LaneTables.ofLinks(exchange, Channels.Table.NEIGHBOR_SC_TO_VL);
            case OpaSmp.ARBITRATION -> LaneTables.arbitration(exchange);
            case OpaSmp.BUFFER_CONTROL ->
                exchange.forPorts(OpaSmp.BUFFERS.bytes(), (port, at) -> LaneTables.buffers(exchange, port, at));
            case OpaSmp.CONGESTION_INFO -> readOnly(exchange, OpaCongestion.INFO.bytes(), CongestionViews::info);
            default ->
                exchange.node instanceof Switch relay
                        ? ofSwitch(exchange, relay)
                        : ofHost(exchange, (AdapterPort) exchange.end);
        };
    }

    private int ofSwitch(Exchange exchange, Switch relay) {
        return switch (exchange.attribute) {
            case OpaSmp.SWITCH_INFO -> ForwardingTables.info(exchange, relay);
            case OpaSmp.LINEAR_TABLE -> ForwardingTables.linear(exchange, relay);
            case OpaSmp.MULTICAST_TABLE -> ForwardingTables.multicast(exchange, relay);
            case OpaSmp.SC_TO_SC -> LaneTables.turns(exchange, relay);
            case OpaSmp.SWITCH_CONGESTION_LOG ->
                readOnly(
                        exchange,
                        CongestionViews.SWITCH_LOG_BYTES,
                        _ -> CongestionViews.log(exchange.reply, relay.marker().readLog(), engine.nowPs()));
            case OpaSmp.SWITCH_CONGESTION_SETTING ->
                Exchange.status(exchange.holds(Congestion.SWITCH_SETTING.bytes())
                        && MarkerViews.setting(relay.marker(), exchange.reply, exchange.changes(), 0));
            case OpaSmp.PORT_CONGESTION_SETTING -> CongestionViews.portSettings(exchange, relay);
            default -> Mad.UNSUPPORTED_ATTRIBUTE;
        };
    }

    private int ofHost(Exchange exchange, AdapterPort port) {
        return switch (exchange.attribute) {
            case OpaSmp.HOST_CONGESTION_LOG ->
                readOnly(
                        exchange,
                        CongestionViews.HOST_LOG_BYTES,
                        _ -> CongestionViews.log(exchange.reply, port.throttle().readLog(), engine.nowPs()));
            case OpaSmp.HOST_CONGESTION_SETTING -> CongestionViews.setting(exchange, port.throttle());
            case OpaSmp.CONGESTION_TABLE -> CongestionViews.table(exchange, port.throttle());
            default -> Mad.UNSUPPORTED_ATTRIBUTE;
        };
    }

    /** Each segment is answered in its place. The first that fails is marked, and the rest go back as they came. */
    private int aggregate(Exchange whole) {
        int segments = whole.modifier & 0xFF;
        int header = OpaSmp.SEGMENT.bytes();
        int status = Exchange.status(segments >= 1 && segments <= MAX_SEGMENTS);
        System.arraycopy(whole.asked, 0, whole.reply, 0, whole.given);
        int at = 0;
        for (int i = 0; i < segments && status == Mad.OK; i++) {
            int room = Long.BYTES * OpaSmp.SEGMENT_FLITS.get(whole.asked, at);
            if (at + header > whole.given || at + header + room > whole.room) {
                status = Mad.INVALID_VALUE;
                break;
            }
            var part = new Exchange(
                    whole.node,
                    whole.end,
                    whole.request,
                    OpaSmp.SEGMENT_ATTRIBUTE.get(whole.asked, at),
                    OpaSmp.SEGMENT_MODIFIER.get(whole.asked, at),
                    OpaAgent.dataAt(whole.request) + at + header,
                    room);
            status = single(part);
            OpaSmp.SEGMENT_FAILED.set(whole.reply, at, status != Mad.OK);
            System.arraycopy(part.reply, 0, whole.reply, at + header, room);
            at += header + room;
        }
        whole.answersWith(Math.max(at, whole.given));
        return status;
    }

    private static int readOnly(Exchange exchange, int bytes, Consumer<Exchange> render) {
        if (exchange.set) {
            return Mad.UNSUPPORTED_ATTRIBUTE;
        }
        if (exchange.modifier != 0 || !exchange.answersWith(bytes)) {
            return Mad.INVALID_VALUE;
        }
        render.accept(exchange);
        return Mad.OK;
    }

    private static void description(Exchange exchange) {
        byte[] text = exchange.node.description().getBytes(UTF_8);
        System.arraycopy(text, 0, exchange.reply, 0, Math.min(text.length, DESCRIPTION_BYTES));
    }

    private static void nodeInfo(Exchange exchange) {
        byte[] reply = exchange.reply;
        Node node = exchange.node;
        OpaNodeInfo.BASE_VERSION.set(reply, 0, Mad.OMNI_PATH_VERSION);
        OpaNodeInfo.CLASS_VERSION.set(reply, 0, Mad.OMNI_PATH_VERSION);
        OpaNodeInfo.NODE_TYPE.set(reply, 0, Notices.nodeType(node));
        OpaNodeInfo.PORTS.set(reply, 0, node.ports().size());
        OpaNodeInfo.SYSTEM_GUID.set(reply, 0, node.systemGuid());
        OpaNodeInfo.NODE_GUID.set(reply, 0, node.guid());
        OpaNodeInfo.PORT_GUID.set(reply, 0, exchange.end.address().guid());
        OpaNodeInfo.PARTITION_CAP.set(reply, 0, PortAddress.PKEYS);
        OpaNodeInfo.DEVICE_ID.set(reply, 0, node.deviceId());
        OpaNodeInfo.LOCAL_PORT.set(reply, 0, exchange.request.route().port());
        OpaNodeInfo.VENDOR_ID.set(reply, 0, node.vendorId());
    }

    private static void startConfiguration(Exchange exchange, Port port) {
        if ((exchange.modifier & OpaSmp.STARTS_CONFIGURATION) != 0) {
            port.handshake().startConfiguration();
        }
    }

    private boolean portInfo(Exchange exchange, Port port, int at) {
        startConfiguration(exchange, port);
        boolean valid = !exchange.set || new OpaPortSet(port, idle, exchange.asked, at).apply();
        byte[] reply = exchange.reply;
        new OpaPortView(port, idle, reply, at).render();
        OpaPortInfo.LOCAL_PORT.set(reply, at, exchange.request.route().port());
        if (PortView.isEndPort(port)) {
            ManagementKey key = exchange.end.managementKey();
            OpaPortInfo.M_KEY.set(
                    reply,
                    at,
                    exchange.set ? key.key() : key.shownTo(DirectedRoute.M_KEY.get(exchange.request.bytes(), 0)));
            OpaPortInfo.CLIENT_REREGISTER.set(
                    reply, at, exchange.set && OpaPortInfo.CLIENT_REREGISTER.isSet(exchange.asked, at));
        }
        return valid;
    }

    private boolean stateInfo(Exchange exchange, Port port, int at) {
        startConfiguration(exchange, port);
        boolean valid = !exchange.set || OpaPortSet.setStates(port, exchange.asked, at);
        OpaPortView.renderStates(port, idle, exchange.reply, at);
        OpaPortInfo.States.SENDING_WIDTH.set(exchange.reply, at, OpaPortView.presentWidth(port));
        OpaPortInfo.States.RECEIVING_WIDTH.set(exchange.reply, at, OpaPortView.presentWidth(port));
        return valid;
    }

    private boolean led(Exchange exchange, Port port, int at) {
        if (exchange.set) {
            idle.put(port, Smp.LED_IS_ON, Smp.LED_IS_ON.get(exchange.asked, at));
        }
        Smp.LED_IS_ON.set(exchange.reply, at, idle.get(port, Smp.LED_IS_ON));
        return true;
    }
}
