package muslin.mgmt.ib;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.ToIntFunction;
import muslin.fabric.EndPort;
import muslin.fabric.Link;
import muslin.fabric.LinkSpeed;
import muslin.fabric.ManagementKey;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.Switch;
import muslin.mgmt.Notices;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.PortAddress;
import muslin.wire.ib.DirectedRoute;
import muslin.wire.ib.MellanoxPortInfo;
import muslin.wire.ib.NodeInfo;
import muslin.wire.ib.PortInfo;
import muslin.wire.ib.SmInfo;
import muslin.wire.ib.Smp;
import muslin.wire.ib.SwitchInfo;

/** The subnet management agent. A Set goes through the model's setters, and is answered as a Get would then be. */
public final class SubnetAgent extends Agent {
    private final EndPort port;

    public SubnetAgent(Node node, EndPort port, MadPort mads) {
        super(node, mads);
        this.port = port;
    }

    @Override
    boolean serves(Mad request) {
        return request.isSubnetManagement() && request.get(Mad.ATTRIBUTE) != SmInfo.ID;
    }

    @Override
    int answer(Mad request) {
        byte[] bytes = request.bytes();
        boolean set = isSet(request);
        int modifier = request.get(Mad.MODIFIER);
        int own = port.address().port();
        return switch (request.get(Mad.ATTRIBUTE)) {
            case Smp.NODE_DESCRIPTION -> set ? Mad.UNSUPPORTED_ATTRIBUTE : nodeDescription(bytes);
            case NodeInfo.ID ->
                set
                        ? Mad.UNSUPPORTED_ATTRIBUTE
                        : nodeInfo(bytes, request.route().port());
            case PortInfo.ID -> at(modifier & 0xFF, request, chosen -> portInfo(chosen, request));
            // Its capability mask is empty, since links have no forward error correction.
            case Smp.PORT_INFO_EXTENDED -> at(modifier & 0xFF, request, _ -> blank(bytes));
            case MellanoxPortInfo.ID -> at(modifier & 0xFF, request, chosen -> mellanoxPortInfo(chosen, bytes, set));
            case Smp.LED_INFO -> ledInfo(bytes, set);
            case Smp.GUID_INFO -> PortTables.guids(port.address(), modifier, data(bytes), set);
            case Smp.PKEY_TABLE ->
                at(
                        own == 0 ? modifier >>> 16 : own,
                        request,
                        chosen -> PortTables.pkeys(chosen, modifier & 0xFFFF, data(bytes), set));
            case Smp.ARBITRATION_TABLE ->
                at(
                        own == 0 ? modifier & 0xFF : own,
                        request,
                        chosen -> PortTables.arbitration(chosen, modifier >>> 16, data(bytes), set));
            case Smp.SL_TO_VL_TABLE ->
                node instanceof Switch relay
                        ? PortTables.laneMaps(relay, modifier, data(bytes), set)
                        : PortTables.laneMap(node.port(own), 0, data(bytes), set);
            default -> node instanceof Switch relay ? answerAsSwitch(relay, request) : Mad.UNSUPPORTED_ATTRIBUTE;
        };
    }

    private static int answerAsSwitch(Switch relay, Mad request) {
        byte[] bytes = request.bytes();
        boolean set = isSet(request);
        return switch (request.get(Mad.ATTRIBUTE)) {
            case SwitchInfo.ID -> SwitchTables.info(relay, bytes, set);
            case Smp.LINEAR_TABLE -> SwitchTables.linear(relay, request.get(Mad.MODIFIER), bytes, set);
            case Smp.MULTICAST_TABLE -> SwitchTables.multicast(relay, request.get(Mad.MODIFIER), data(bytes), set);
            default -> Mad.UNSUPPORTED_ATTRIBUTE;
        };
    }

    private int at(int number, Mad request, ToIntFunction<Port> answer) {
        Port chosen = port(number, port.address().port());
        if (chosen == null) {
            return Mad.INVALID_VALUE;
        }
        // Only this port's M_Key has been checked, and an adapter's other port has its own.
        long key = chosen.endPort().managementKey().key();
        boolean locked = isSet(request) && key != 0 && key != DirectedRoute.M_KEY.get(request.bytes(), 0);
        return locked ? Mad.INVALID_VALUE : answer.applyAsInt(chosen);
    }

    private static ByteBuffer data(byte[] bytes) {
        return ByteBuffer.wrap(bytes).slice(AT, Smp.DATA_BYTES);
    }

    static int blank(byte[] bytes) {
        Arrays.fill(bytes, AT, AT + Smp.DATA_BYTES, (byte) 0);
        return Mad.OK;
    }

    private int nodeDescription(byte[] bytes) {
        blank(bytes);
        byte[] text = node.description().getBytes(StandardCharsets.UTF_8);
        data(bytes).put(text, 0, Math.min(text.length, Smp.DATA_BYTES));
        return Mad.OK;
    }

    private int nodeInfo(byte[] bytes, int arrivalPort) {
        blank(bytes);
        NodeInfo.BASE_VERSION.set(bytes, AT, 1);
        NodeInfo.CLASS_VERSION.set(bytes, AT, 1);
        NodeInfo.NODE_TYPE.set(bytes, AT, Notices.nodeType(node));
        NodeInfo.PORTS.set(bytes, AT, node.ports().size());
        NodeInfo.SYSTEM_GUID.set(bytes, AT, node.systemGuid());
        NodeInfo.NODE_GUID.set(bytes, AT, node.guid());
        NodeInfo.PORT_GUID.set(bytes, AT, port.address().guid());
        NodeInfo.PARTITION_CAP.set(bytes, AT, PortAddress.PKEYS);
        NodeInfo.DEVICE_ID.set(bytes, AT, node.deviceId());
        NodeInfo.LOCAL_PORT.set(bytes, AT, arrivalPort);
        NodeInfo.VENDOR_ID.set(bytes, AT, node.vendorId());
        return Mad.OK;
    }

    private static int portInfo(Port chosen, Mad request) {
        byte[] bytes = request.bytes();
        boolean set = isSet(request);
        boolean valid = !set || new PortInfoSet(chosen, request).apply();
        boolean reregistered = set && PortInfo.CLIENT_REREGISTER.isSet(bytes, AT);
        blank(bytes);
        PortView.render(chosen, bytes, AT);
        PortInfo.LOCAL_PORT.set(bytes, AT, request.route().port());
        if (PortView.isEndPort(chosen)) {
            ManagementKey key = chosen.endPort().managementKey();
            PortInfo.M_KEY.set(bytes, AT, set ? key.key() : key.shownTo(DirectedRoute.M_KEY.get(bytes, 0)));
            PortInfo.CLIENT_REREGISTER.set(bytes, AT, reregistered);
        }
        return status(valid);
    }

    /** FDR10 cannot be switched on or off. */
    private static int mellanoxPortInfo(Port chosen, byte[] bytes, boolean set) {
        Link link = chosen.link();
        boolean supported = link != null && link.fullRate().speed() == LinkSpeed.FDR10;
        boolean valid = !set || MellanoxPortInfo.FDR10_ENABLED.isSet(bytes, AT) == supported;
        blank(bytes);
        MellanoxPortInfo.FDR10_SUPPORTED.set(bytes, AT, supported);
        MellanoxPortInfo.FDR10_ENABLED.set(bytes, AT, supported);
        MellanoxPortInfo.FDR10_ACTIVE.set(bytes, AT, chosen.rate().speed() == LinkSpeed.FDR10);
        return status(valid);
    }

    private int ledInfo(byte[] bytes, boolean set) {
        if (set) {
            port.switchLed(Smp.LED_IS_ON.isSet(bytes, AT));
        }
        blank(bytes);
        Smp.LED_IS_ON.set(bytes, AT, port.ledIsOn());
        return Mad.OK;
    }
}
