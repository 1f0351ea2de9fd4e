package muslin.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.stream.Stream;
import muslin.adapter.AdapterPort;
import muslin.engine.Engine;
import muslin.fabric.PortCounter;
import muslin.mgmt.Gauge;
import muslin.wire.Bth;
import muslin.wire.Deth;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.Opcode;
import muslin.wire.Packet;
import muslin.wire.Route;
import org.junit.jupiter.api.AfterEach;

/** Three Omni-Path hosts with LIDs 1 to 3 on a switch with LID 4, asked by node1. Offsets are those of the vendor's headers. */
abstract class OmniPathStar {
    static final String SWITCH = "1";
    static final String NODE2 = "1 2";
    static final int ONE = 1 << 24;
    static final int INVALID = 0x001C;
    static final int UNSUPPORTED = 0x000C;

    /** The data starts after the headers. */
    record Reply(int status, ByteBuffer data) {
        int bytes() {
            return data.capacity();
        }

        int octet(int at) {
            return Byte.toUnsignedInt(data.get(at));
        }

        String hex(int at, int length) {
            byte[] part = new byte[length];
            data.get(at, part);
            return HexFormat.of().formatHex(part);
        }
    }

    final Bench bench =
            new Bench(ClusterOptions.of(TopologySpec.parse("star:3")).withKind(FabricKind.OMNI_PATH));
    final Prober prober = new Prober(bench, 1);

    @AfterEach
    final void nothingLeaks() {
        bench.engine.advance(10 * Engine.SECOND);
        assertEquals(0, bench.cluster.packets().inUse());
        bench.ports().forEach(port -> assertEquals(0, port.creditsInUse()));
    }

    /** Leaves all ports in Init, with node1 as their manager. */
    void takeOver() {
        bench.cluster.manager().resign();
        bench.cluster
                .nodes()
                .forEach(node -> node.endPorts().forEach(port -> port.address().setSmLid(1)));
    }

    static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }

    static Mad request(int managementClass, int method, int lid, int attribute, int modifier, byte[] data) {
        int at = managementClass == Mad.CLASS_DIRECTED ? 176 : managementClass == Mad.CLASS_SUBNET ? 32 : 24;
        byte[] bytes = new byte[at + (data.length + 7) / 8 * 8];
        ByteBuffer.wrap(bytes)
                .put((byte) 0x80)
                .put((byte) managementClass)
                .put((byte) 0x80)
                .put((byte) method)
                .putShort(16, (short) attribute)
                .putInt(20, modifier)
                .put(at, data);
        boolean subnet = Mad.isSubnetClass(managementClass);
        return new Mad(bytes, Route.local(1, lid, 0), subnet ? 0 : 1, subnet ? 0 : Mad.GENERAL_QKEY, 2);
    }

    static Mad directed(int method, String path, int attribute, int modifier, byte[] data) {
        Mad mad = request(Mad.CLASS_DIRECTED, method, Lrh.PERMISSIVE_LID, attribute, modifier, data);
        ByteBuffer smp = ByteBuffer.wrap(mad.bytes()).putLong(32, -1).position(41);
        Stream.of(path.split(" ")).filter(hop -> !hop.isEmpty()).forEach(hop -> smp.put(Byte.parseByte(hop)));
        smp.put(7, (byte) (smp.position() - 41));
        return mad;
    }

    Reply ask(Mad request) {
        Mad reply = prober.ask(request);
        int at = reply.get(Mad.CLASS) == Mad.CLASS_DIRECTED ? 176 : reply.isSubnetManagement() ? 32 : 24;
        return new Reply(
                reply.get(Mad.STATUS),
                ByteBuffer.wrap(reply.bytes()).position(at).slice());
    }

    Reply get(String path, int attribute, int modifier) {
        return ask(directed(Mad.GET, path, attribute, modifier, new byte[0]));
    }

    /** Zeros follow the data, up to the length. */
    Reply set(String path, int attribute, int modifier, String data, int length) {
        return ask(directed(Mad.SET, path, attribute, modifier, Arrays.copyOf(bytes(data), length)));
    }

    /** Writes a port's PortInfo back, with no change of state unless the edit makes one. */
    Reply setPort(String path, int modifier, Consumer<ByteBuffer> edit) {
        byte[] info = new byte[248];
        get(path, 0x15, ONE | (modifier & 0xFF)).data.get(info);
        edit.accept(ByteBuffer.wrap(info).put(19, (byte) 0));
        return ask(directed(Mad.SET, path, 0x15, modifier, info));
    }

    Reply setPort(String path, int port, int at, String hex) {
        return setPort(path, ONE | port, info -> info.put(at, bytes(hex)));
    }

    /** A packet for QP1 that nobody answers. */
    void send(int host, int dlid, int sl, int pkey, int payloadBytes) {
        AdapterPort port = bench.host(host).adapter().endPort(1);
        Packet packet = bench.cluster.packets().take(Opcode.UD_SEND.code(), false, payloadBytes);
        Arrays.fill(packet.heldPayload(), (byte) 0);
        port.address().address(packet, Route.local(1, dlid, sl));
        Bth.PKEY.set(packet.headers, packet.bthAt(), pkey);
        Bth.DESTINATION_QPN.set(packet.headers, packet.bthAt(), Mad.GENERAL_QPN);
        Deth.QKEY.set(packet.headers, packet.extensionAt(), Mad.GENERAL_QKEY);
        port.sendAtOnce(packet);
    }

    /** Whether such a packet from node2 arrives at node3 on the lane. */
    boolean arrives(int sl, int payloadBytes, int vl) {
        long before = lane("node3", vl, PortCounter.RCV_PACKETS);
        send(2, 3, sl, 0x8001, payloadBytes);
        bench.engine.advance(10 * Engine.MICROSECOND);
        return lane("node3", vl, PortCounter.RCV_PACKETS) > before;
    }

    long lane(String place, int vl, PortCounter counter) {
        return Gauge.ofLane(vl, counter).read().applyAsLong(bench.port(place));
    }
}
