package muslin.mgmt.ib;

import muslin.fabric.EndPort;
import muslin.fabric.Node;
import muslin.wire.Mad;
import muslin.wire.Route;
import org.jspecify.annotations.Nullable;

/** Lets the built-in SA render its records as the subnet management agents render their attributes. */
public final class AttributeReader {
    private AttributeReader() {}

    /** The bytes of the answer to a Get, or null if it is refused. */
    public static byte @Nullable [] get(Node node, EndPort port, int attribute, int modifier) {
        byte[] bytes = Mad.request(Mad.CLASS_SUBNET, 1, Mad.GET, attribute, 0);
        Mad.MODIFIER.set(bytes, 0, modifier);
        var request = new Mad(bytes, Route.local(port.address().port(), 0, 0), Mad.SUBNET_QPN, 0, 0);
        return new SubnetAgent(node, port, port).answer(request) == Mad.OK ? bytes : null;
    }
}
