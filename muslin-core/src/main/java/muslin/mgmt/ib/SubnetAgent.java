package muslin.mgmt.ib;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.fabric.Port;
import muslin.fabric.PortState;
import muslin.fabric.Switch;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.PortAddress;
import muslin.wire.ib.NodeInfo;
import muslin.wire.ib.PortInfo;
import muslin.wire.ib.SmInfo;
import muslin.wire.ib.SwitchInfo;

/** The subnet management agent. It answers Gets; the built-in manager needs no Sets. */
public final class SubnetAgent extends Agent {
    private static final int NODE_DESCRIPTION = 0x0010;
    private static final int GUID_INFO = 0x0014;
    private static final int PKEY_TABLE = 0x0016;
    private static final int SL_TO_VL_TABLE = 0x0017;
    private static final int LINEAR_TABLE = 0x0019;
    private static final int DATA_BYTES = 64;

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
        if (request.get(Mad.METHOD) != Mad.GET) {
            return Mad.UNSUPPORTED_ATTRIBUTE;
        }
        byte[] bytes = request.bytes();
        Arrays.fill(bytes, AT, AT + DATA_BYTES, (byte) 0);
        ByteBuffer data = ByteBuffer.wrap(bytes, AT, DATA_BYTES);
        int modifier = request.get(Mad.MODIFIER);
        int arrivalPort = request.route().port();
        return switch (request.get(Mad.ATTRIBUTE)) {
            case NODE_DESCRIPTION -> nodeDescription(data);
            case NodeInfo.ID -> nodeInfo(bytes, arrivalPort);
            case PortInfo.ID -> portInfo(bytes, modifier & 0xFF, arrivalPort);
            case GUID_INFO -> guidInfo(data, modifier);
            case PKEY_TABLE -> pkeyTable(data, modifier);
            case SL_TO_VL_TABLE -> slToVlTable(data, modifier & 0xFF);
            case SwitchInfo.ID -> node instanceof Switch relay ? switchInfo(relay, bytes) : Mad.UNSUPPORTED_ATTRIBUTE;
            case LINEAR_TABLE ->
                node instanceof Switch relay ? linearTable(relay, data, modifier) : Mad.UNSUPPORTED_ATTRIBUTE;
            default -> Mad.UNSUPPORTED_ATTRIBUTE;
        };
    }

    private int nodeDescription(ByteBuffer data) {
        byte[] text = node.description().getBytes(UTF_8);
        data.put(text, 0, Math.min(text.length, DATA_BYTES));
        return Mad.OK;
    }

    private int nodeInfo(byte[] bytes, int arrivalPort) {
        NodeInfo.BASE_VERSION.set(bytes, AT, 1);
        NodeInfo.CLASS_VERSION.set(bytes, AT, 1);
        NodeInfo.NODE_TYPE.set(
                bytes,
                AT,
                node instanceof Switch
                        ? NodeInfo.TYPE_SWITCH
                        : node.isRouter() ? NodeInfo.TYPE_ROUTER : NodeInfo.TYPE_ADAPTER);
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

    private int portInfo(byte[] bytes, int number, int arrivalPort) {
        if (number != 0 && !node.hasPort(number)) {
            return Mad.INVALID_VALUE;
        }
        if (!(node instanceof Switch)) {
            int chosen = number == 0 ? port.address().port() : number;
            PortView.renderAddress(node, node.endPorts().get(chosen - 1), bytes, AT);
            PortView.renderLink(node.port(chosen), bytes, AT);
        } else if (number == 0) {
            PortView.renderAddress(node, port, bytes, AT);
            PortView.renderLink(node.port(1), bytes, AT);
            PortInfo.STATE.set(bytes, AT, PortState.ACTIVE.code());
            PortInfo.PHYSICAL_STATE.set(bytes, AT, Port.PHYSICALLY_UP);
        } else {
            PortView.renderLink(node.port(number), bytes, AT);
        }
        PortInfo.LOCAL_PORT.set(bytes, AT, arrivalPort);
        return Mad.OK;
    }

    private int guidInfo(ByteBuffer data, int block) {
        if (block != 0) {
            return Mad.INVALID_VALUE;
        }
        data.putLong(port.address().guid());
        return Mad.OK;
    }

    private int pkeyTable(ByteBuffer data, int block) {
        if (block != 0) {
            return Mad.INVALID_VALUE;
        }
        for (int index = 0; index < PortAddress.PKEYS; index++) {
            data.putShort((short) port.address().pkey(index));
        }
        return Mad.OK;
    }

    private int slToVlTable(ByteBuffer data, int outputPort) {
        int number = node instanceof Switch ? outputPort : port.address().port();
        if (number != 0 && !node.hasPort(number)) {
            return Mad.INVALID_VALUE;
        }
        data.putLong(number == 0 ? 0 : node.port(number).laneMap().table(0));
        return Mad.OK;
    }

    private static int switchInfo(Switch relay, byte[] bytes) {
        SwitchInfo.LINEAR_CAP.set(bytes, AT, Switch.TABLE_CAPACITY);
        SwitchInfo.LINEAR_TOP.set(bytes, AT, relay.topLid());
        return Mad.OK;
    }

    private static int linearTable(Switch relay, ByteBuffer data, int block) {
        if (block < 0 || block >= Switch.TABLE_CAPACITY / DATA_BYTES) {
            return Mad.INVALID_VALUE;
        }
        for (int i = 0; i < DATA_BYTES; i++) {
            data.put((byte) relay.route(block * DATA_BYTES + i));
        }
        return Mad.OK;
    }
}
