package muslin.sm;

import muslin.fabric.EndPort;
import muslin.fabric.Node;
import org.jspecify.annotations.Nullable;

/** Reads what a port's subnet management agent would answer to a Get, with no MAD on the wire. */
public interface Attributes {
    /** Returns a MAD's bytes, with the attribute at {@link Mad#DATA_AT}; or null if the agent would refuse. */
    byte @Nullable [] get(Node node, EndPort port, int attribute, int modifier);
}
