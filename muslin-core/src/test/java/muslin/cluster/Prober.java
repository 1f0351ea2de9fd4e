package muslin.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import muslin.bits.Field;
import muslin.engine.Engine;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Route;
import muslin.wire.ib.DirectedRoute;
import muslin.wire.ib.PortInfo;
import muslin.wire.ib.Smp;

/** Sends MADs from a host's first port, and collects the answers and traps that come to it. */
final class Prober {
    private static final int AT = Mad.DATA_AT;

    final ArrayDeque<Mad> replies = new ArrayDeque<>();
    final List<Mad> traps = new ArrayList<>();
    final MadPort mads;
    long managementKey;

    private final Engine engine;

    Prober(Bench bench, int host) {
        engine = bench.engine;
        mads = bench.host(host).mads().getFirst();
        mads.listen(mad -> mad.isResponse() ? replies.add(mad) : mad.get(Mad.METHOD) == Mad.TRAP && traps.add(mad));
    }

    /** Null if no answer comes. */
    Mad ask(Mad request) {
        if (request.isSubnetManagement()) {
            DirectedRoute.M_KEY.set(request.bytes(), 0, managementKey);
        }
        mads.send(request);
        engine.advance(100 * Engine.MICROSECOND);
        return replies.poll();
    }

    Mad get(String path, int attribute, int modifier) {
        return ask(directed(path, attribute, modifier));
    }

    /** The data is in hexadecimal, and zeros follow it. */
    Mad set(String path, int attribute, int modifier, String data) {
        Mad request = directed(path, attribute, modifier);
        Mad.METHOD.set(request.bytes(), 0, Mad.SET);
        return ask(filled(request, data));
    }

    static Mad filled(Mad request, String data) {
        ByteBuffer.wrap(request.bytes()).put(AT, HexFormat.of().parseHex(data.replace(" ", "")));
        return request;
    }

    /** Writes a port's PortInfo back, with no change of state unless the edit makes one. */
    Mad setPort(String path, int port, Consumer<byte[]> edit) {
        byte[] bytes = get(path, PortInfo.ID, port).bytes();
        PortInfo.STATE.set(bytes, AT, 0);
        PortInfo.PHYSICAL_STATE.set(bytes, AT, 0);
        edit.accept(bytes);
        return set(path, PortInfo.ID, port, data(bytes, Smp.DATA_BYTES));
    }

    /** Returns the status. */
    int setPort(String path, int port, Field field, int value) {
        return setPort(path, port, bytes -> field.set(bytes, AT, value)).get(Mad.STATUS);
    }

    static String data(byte[] mad, int bytes) {
        return HexFormat.of().formatHex(mad, AT, AT + bytes);
    }

    static void assertData(String expected, Mad mad) {
        String digits = expected.replace(" ", "");
        assertEquals(digits, data(mad.bytes(), digits.length() / 2));
    }

    static Mad directed(String path, int attribute, int modifier) {
        Mad mad = toLid(Mad.CLASS_DIRECTED, attribute, Lrh.PERMISSIVE_LID);
        Mad.MODIFIER.set(mad.bytes(), 0, modifier);
        DirectedRoute.SLID.set(mad.bytes(), 0, Lrh.PERMISSIVE_LID);
        DirectedRoute.DLID.set(mad.bytes(), 0, Lrh.PERMISSIVE_LID);
        String[] hops = path.isEmpty() ? new String[0] : path.split(" ", -1);
        Mad.HOP_COUNT.set(mad.bytes(), 0, hops.length);
        for (int i = 0; i < hops.length; i++) {
            mad.bytes()[DirectedRoute.INITIAL_PATH_AT + 1 + i] = (byte) Integer.parseInt(hops[i]);
        }
        return mad;
    }

    static Mad toLid(int managementClass, int attribute, int lid) {
        byte[] bytes = Mad.request(managementClass, 1, Mad.GET, attribute, 0);
        boolean subnet = managementClass == Mad.CLASS_SUBNET || managementClass == Mad.CLASS_DIRECTED;
        return new Mad(bytes, Route.local(1, lid, 0), subnet ? 0 : 1, subnet ? 0 : Mad.GENERAL_QKEY, 0);
    }
}
