package muslin.mgmt.opa;

import java.util.Arrays;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.ib.DirectedRoute;

/** Answers the Gets and Sets of one of Omni-Path's classes, for one end port. */
record OpaAgent(Node node, EndPort port, MadPort mads, Predicate<Mad> serves, ToIntFunction<Exchange> attributes)
        implements MadPort.Listener {
    static int dataAt(Mad mad) {
        return mad.isSubnetManagement() ? DirectedRoute.omniPathDataAt(mad.get(Mad.CLASS)) : Mad.HEADER.bytes();
    }

    @Override
    public boolean take(Mad mad) {
        if (!mad.isOmniPath() || !mad.isGetOrSet() || !serves.test(mad)) {
            return false;
        }
        if (mad.get(Mad.CLASS_VERSION) != Mad.OMNI_PATH_VERSION) {
            mads.send(mad.answered(Mad.BAD_VERSION));
            return true;
        }
        int at = dataAt(mad);
        var exchange = new Exchange(
                node, port, mad, mad.get(Mad.ATTRIBUTE), mad.get(Mad.MODIFIER), at, Mad.LONGEST_BYTES - at);
        int status = attributes.applyAsInt(exchange);
        byte[] bytes = Arrays.copyOf(mad.bytes(), at + Exchange.padded(exchange.length()));
        System.arraycopy(exchange.reply, 0, bytes, at, bytes.length - at);
        mads.send(mad.with(bytes).answered(status));
        return true;
    }
}
